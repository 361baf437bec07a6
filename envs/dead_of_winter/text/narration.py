"""One sentence for each event."""

from collections.abc import Callable

from turncoat.core.events import Event, SeenEvent
from turncoat.dead_of_winter.actions import TOP_CLAIM
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.state import NONE
from turncoat.dead_of_winter.text.wording import Wording
from turncoat.dead_of_winter.vocabulary import Exposure, Symbol, word

ENDINGS = (
    "the main objective is met",
    "morale has reached 0",
    "the rounds have run out",
    "two players have been exiled",
    "nobody gave the card that the main objective takes each round",
)

# `{a:card}` is the event's `a`, read as a card. `{d:no|yes}` picks a phrase by number.
SENTENCES = {
    Saw.OBJECTIVE: "The main objective is {a:objective}.",
    Saw.SECRET_OBJECTIVE: "{p} draws a secret objective: {a:goal}.",
    Saw.DEALT: "{p} is dealt {a:card}.",
    Saw.OFFERED: "{p} may draft {a:who}.",
    Saw.JOINED: "{a:who} joins {p} at {b:place}.",
    Saw.ROUND: "Round {a} begins. The crisis is {b:crisis}.",
    Saw.ROLLED: "{p} rolls an action die: {a}.",
    Saw.TURN: "It is the turn of {p}.",
    Saw.HOLDS_CROSSROADS: "{p} holds the crossroads card {a:waiting}.",
    Saw.MOVED: "{a:who} moves to {b:place}.",
    Saw.EXPOSED: "{a:who} rolls exposure: {b:exposure}.",
    Saw.WOUNDED: "{a:who} is hurt, and has {b:wound} and {c} frostbite.",
    Saw.DIED: "{a:who} dies at {b:place}.",
    Saw.HELPLESS_DIED: "A helpless survivor dies.",
    Saw.RETIRED: "{a:who} leaves the game.",
    Saw.BITE_SPREADS: "The bite spreads to {a:who}.",
    Saw.HEALED: "{a:who} is treated, and has {b:wound} and {c} frostbite.",
    Saw.SPENT_DIE: "{p} spends a die showing {a}.",
    Saw.HELD_DIE: "{p} will spend the die showing {a} next.",
    Saw.CHANGED_DIE: "A die of {p} turns from {a} to {b}.",
    Saw.KILLED: "{a:who} kills a zombie at {b:entrance}.",
    Saw.SAMPLE: "It yields a sample, making {a}.",
    Saw.ASSAULT: "{a:who} attacks {b:who}, and {c:misses|hits}.",
    Saw.SEARCHED: "{a:who} searches {b:place}.",
    Saw.LOOKED: "{p} turns up {a:card} at {b:place}.",
    Saw.KEPT: "{p} keeps {a:card}.",
    Saw.TOOK: "{p} takes {a:cards} from {b:place}.",
    Saw.NOISE: "Noise {a:+} at {b:place}.",
    Saw.BARRICADE: "A barricade {a:rises} at {b:entrance}.",
    Saw.CLEANED: "{p} removes {a:cards} from the waste.",
    Saw.ATTRACTED: "{p} attracts a zombie from {a:entrance} to {b:place}.",
    Saw.PLAYED: "{p} lays down {a:card}.",
    Saw.EQUIPPED: "{b:who} equips {a:card}.",
    Saw.USED: "{a:who} uses {b:power}.",
    Saw.HANDED: "{p} hands {a:card} to {b:who}.",
    Saw.REQUESTED: "{p} asks {a:player} for a card: {b:symbol}.",
    Saw.REFUSED: "{p} gives nothing.",
    Saw.PASSED_CARD: "A card goes from {p} to {a:player}.",
    Saw.CARD_PASSED: "The card is {a:card}.",
    Saw.SHOWED: "{p} shows {a:card}.",
    Saw.PEEKED: "{p} looks at a card of {a:player}.",
    Saw.LOST_CARD: "{p} loses {a:card}.",
    Saw.CONTRIBUTED: "{p} puts a card on the crisis, face down.",
    Saw.CONTRIBUTION: "The card is {a:card}.",
    Saw.DONATED: "{p} gives {a:card} to the main objective.",
    Saw.CLAIMED: '{p} says: "{a:claim}"',
    Saw.SUSPECTS: '{p} says: "I suspect {a:player}."',
    Saw.FORESAW: "{p} sees the next crises: {a:crisis}, then {b:crisis}.",
    Saw.CROSSROADS: "Crossroads for {b:who}: {a:story}",
    Saw.CHOSE: "The choice is: {a:choice}",
    Saw.FORTUNE: "{p} rolls for luck: {a}.",
    Saw.ACCUSED: "{p} calls a vote to exile {a:player}.",
    Saw.VOTED: "{p} votes {a:no|yes}.",
    Saw.BROKE_TIE: "{p} breaks the tie: {a:no|yes}.",
    Saw.SPARED: "{p} stays.",
    Saw.EXILED: "{p} is exiled, and {a:was loyal|is the betrayer}.",
    Saw.REVEALED: "{p} shows their objective: {a:goal}.",
    Saw.COLONY_PHASE: "The colony phase begins.",
    Saw.CRISIS_CARD: "The crisis holds {a:card}{b:copies}, which {c:does not match|matches}.",
    Saw.CRISIS: "The crisis totals {b} of {c}, and {d:is averted|strikes}.",
    Saw.MORALE: "Morale {a:moves}, to {b}.",
    Saw.FOOD: "Food {a:moves}, to {b}.",
    Saw.STARVATION: "Starvation tokens: {a}.",
    Saw.HELPLESS: "Helpless survivors {a:+}.",
    Saw.ZOMBIES: "Zombies {a:+} at {b:place}.",
    Saw.OVERRUN: "Zombies overrun {a:entrance}.",
    Saw.NO_MOVES: "Nobody may move for {a:round}, counting this one.",
    Saw.NO_FEEDING: "Food cannot raise dice for {a:round}, counting this one.",
    Saw.SPOILED: "Old food adds {a:cards} to the waste.",
    Saw.SURVIVOR_PASSED: "{a:who} now follows {p}.",
    Saw.ENDED: "The game ends: {a:ending}.",
    Saw.RESULT: "{p}{b:|, the betrayer,} {a:loses|wins}.",
    Saw.WASTE: "The waste pile holds {a:cards}.",
    Saw.SWAPPED_CRISES: "{p} swaps them.",
    Saw.PEEKED_AT_DECK: "{p} looks at the top card at {a:place}.",
    Saw.LEADER: "{p} makes {a:who} their leader.",
    Saw.UNEQUIPPED: "{p} takes {a:card} from {b:who} and puts it on the crisis, in plain view.",
    Saw.OFFERED_ITEM: "{p} offers {a:card} to {b:who}.",
    Saw.DECLINED: "{p} turns it down.",
    Saw.CANNOT_PAY: "{p} does not hold what that needs.",
    Saw.ASKED_FOR_ITEM: "{p} asks {b:who} to hand {a:card} to {c:who}.",
}


def player(seat: int) -> str:
    return "nobody" if seat == NONE else f"player {seat}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def claim(worth: int) -> str:
    if worth == 0:
        return "I hold nothing that would help."
    return f"My cards on the crisis are worth {worth}{' or more' * (worth == TOP_CLAIM)}."


class _Number:
    """One number of an event, which a format specification turns into words."""

    def __init__(self, number: int, event: Event | SeenEvent, wording: Wording) -> None:
        self.number, self.event, self.wording = number, event, wording

    def __format__(self, reading: str) -> str:
        n, words = self.number, self.wording
        if "|" in reading:
            return reading.split("|")[n]
        readings: dict[str, Callable[[], str]] = {
            "who": lambda: f"the {words.survivors[n]}",
            "place": lambda: f"the {words.places[n]}",
            "card": lambda: words.card(n),
            "entrance": lambda: words.entrance(n),
            "crisis": lambda: words.crisis(n),
            "power": lambda: words.power_name(n),
            "objective": lambda: words.main_objective(n),
            "goal": lambda: words.goal(words.content.goals[n]),
            "waiting": lambda: f"{words.crossroads[n]}, which fires when {words.trigger(n)}",
            "story": lambda: words.stories[n].text,
            "choice": lambda: (words.stories[n].yes if self.event.b else words.stories[n].no).text,
            "player": lambda: player(n),
            "claim": lambda: claim(n),
            "symbol": lambda: word(Symbol(n)),
            "exposure": lambda: word(Exposure(n)),
            "ending": lambda: ENDINGS[n],
            "rises": lambda: "goes up" if n > 0 else "falls",
            "moves": lambda: f"{'rises' if n > 0 else 'falls'} by {abs(n)}",
            "copies": lambda: f", {n} times" * (n > 1),
            "cards": lambda: counted(n, "card"),
            "wound": lambda: counted(n, "wound"),
            "round": lambda: counted(n, "round"),
        }
        return readings[reading]() if reading in readings else format(n, reading)


def sentence(event: Event | SeenEvent, wording: Wording) -> str:
    parts = {name: _Number(getattr(event, name), event, wording) for name in "abcd"}
    text = SENTENCES[Saw(event.kind)].format(p=player(event.seat), **parts)
    return text[0].upper() + text[1:]
