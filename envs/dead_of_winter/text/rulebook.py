"""A summary of the rules, enough to play by."""

from turncoat.dead_of_winter.content import Content, Profile
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dead_of_winter.text.items import decks, glossary
from turncoat.dead_of_winter.text.wording import Wording, listed
from turncoat.dead_of_winter.vocabulary import Chore, Exposure, word

BETRAYERS = {
    "dealt": "In a little under half of all games, one player is a hidden betrayer",
    "likely": "In most games, one player is a hidden betrayer",
    "always": "One player is a hidden betrayer",
    "never": "At this table nobody is dealt the role of betrayer",
}


def _aim(options: WinterOptions) -> str:
    if options.cooperative:
        return "All players win together if the main objective is met."
    return (
        "Each player wins or loses alone, by a secret objective. A loyal one needs the main "
        f"objective and a private condition. {BETRAYERS[options.betrayer]}, who needs morale at 0 "
        "and a private condition. Conditions are checked only as the game ends, so loyal players "
        "too hold cards back, and may lose if the colony wins before they are ready."
    )


def _chore(chore: int, profile: Profile) -> str:
    if chore == Chore.FOOD:
        return (
            "Food: the colony eats 1 for every two people in it, rounded up. If there is too "
            "little, none is eaten, and it gains a starvation token and loses 1 morale for each "
            "that it has."
        )
    if chore == Chore.WASTE:
        cost = "each full ten cards cost" if profile.waste_per_ten else "more than ten cards cost"
        return f"Waste: {cost} 1 morale."
    counts = "its worth (1 unless marked)" if profile.crisis_counts_quantity else "1"
    tally = f"Each counts {counts}; those with the symbol needed add, and the others subtract"
    if profile.bad_cards_count_one:
        tally = f"Each with the symbol needed adds {counts}, and each other subtracts 1"
    return (
        f"Crisis: its cards are shuffled and shown. {tally}. Below the number of players not in "
        f"exile, the penalty applies. A surplus of {profile.surplus} gains 1 morale. A card names "
        "the deck that it came from, or is a starting card, so a bad one points to the givers who "
        "could have held it."
    )


def _exile(profile: Profile) -> str:
    end = "Two loyal exiles set morale to 0"
    if profile.any_two_exiles_end:
        fall = ", with morale at 0 if both were loyal" * profile.two_wrong_exiles_end_morale
        end = f"Any two exiles end the game{fall}"
    draws = profile.betrayer_revealed or profile.betrayer_draws_exile_objective
    rights = {
        " It may still call a vote.": profile.exiles_call_votes,
        " It may spend a food card to raise a die by 1.": profile.exiles_eat_cards,
        " It adds nothing to the food, morale or main objective.": not profile.exiles_help_colony,
    }
    return (
        "- Once a turn, call a vote to exile a player. Ballots are shown once all are cast. The "
        "majority decides, and the first player breaks a tie. An exile is shown to be loyal or "
        "the betrayer, leaves the colony, cannot vote or give to crises, and "
        f"{'' if draws else 'if loyal '}gets a new "
        f"objective.{''.join(right for right, held in rights.items() if held)} {end}."
    )


def _talk(options: WinterOptions, profile: Profile) -> str:
    suspecting = "; and name a suspect" * (not options.cooperative)
    floor = " Before a vote to exile, the accused and then everyone else may talk."
    return (
        "- Talk: claim what your cards on the crisis are worth, or, if you gave none, that you "
        f"hold nothing that would help{suspecting}. You may lie, but claims are compared with the "
        f"cards that come out.{floor * (profile.speeches_before_votes and not options.cooperative)}"
    )


def _attracting(profile: Profile) -> str:
    source = " from one place" * profile.attract_from_one_place
    if not profile.attract_overruns:
        return f"{source} into empty spaces"
    if profile.attract_fills_first:
        return f"{source}, which overrun only a place that is full"
    return f"{source}, which can overrun an entrance"


def _arrival(profile: Profile) -> str:
    if profile.barricades_first:
        return "A zombie that meets a barricade goes with it. With no barricade or empty space, it"
    return "With no empty space, a zombie destroys a barricade, or else"


def rulebook(options: WinterOptions, content: Content, wording: Wording) -> str:
    profile = content.profile
    faces = list(content.exposure)[: content.exposure_faces]
    exposure = listed(f"{faces.count(face)} {word(face)}" for face in Exposure)
    gift = "is shown and played at once" if profile.gifts_played_at_once else "goes to your hand"
    hits = "if a roll is at most its attack value, " if profile.assault_needs_roll else ""
    heals = "all wounds or all frostbite" if profile.medicine_heals_all else "one token"
    most = profile.noise_per_search
    limit = f" (at most {most} a search)" * (most < max(content.noise_spaces))
    equipped = " (or equipped ones, face up)" * profile.equipment_to_crisis
    consent = " (another player may refuse it)" * profile.hand_off_needs_consent
    asking = ", ask for equipment borne in the same place" * profile.equipment_on_request
    exposed = " Then roll exposure." * profile.assault_rolls_exposure
    leaders = "The first survivor that you keep leads, and the most influential leader starts."
    lines = [
        f"Dead of Winter, for {options.players} players. {_aim(options)} The game ends when morale "
        "reaches 0, the rounds run out, or the main objective is met at the end of a round.",
        "",
        *[leaders] * profile.leaders,
        "Each round a crisis is revealed, and you roll one die plus one for each of your "
        "survivors. Turns go up through the players' numbers from the first player, and a round's "
        "last player opens the next. On your turn, take any number of actions, then pass. An "
        "action spends the lowest die that will do, unless you have picked out another.",
        "- Move each survivor once, and roll exposure unless you play fuel to do it.",
        "- Attack: with a die at or above the attack value, kill a zombie and roll exposure.",
        "- Search outside: with a die at or above the search value, see the top card, and one more "
        f"for each noise that you make{limit}. Keep one.",
        "- With any die, where a survivor stands: build a barricade, remove 3 cards from the "
        f"waste (in the colony), or attract 2 zombies{_attracting(profile)}.",
        f"- Assault another player's survivor in the same place, with an attack die: {hits}wound "
        f"it and take a random card.{exposed}",
        "- Spend 1 food to raise a die by 1.",
        "- Play a card, which then goes on the waste, or equip one, which leaves the hand. Food "
        "in the hand feeds nobody until it is played. Equipment and abilities that are actions "
        f"work once a round. Medicine heals {heals}.",
        *["- An unused knife or the like lets any die pay for another weapon's attack."]
        * profile.any_die_combines,
        f"- Put cards on the crisis face down{equipped}, or give them to the main objective "
        "face up.",
        f"- Hand off equipment{consent}{asking}, or request a card, which if given {gift}.",
        *([] if options.cooperative else [_exile(profile)]),
        *[_talk(options, profile)] * options.talk,
        "A hidden crossroads card may interrupt your turn with "
        f"{'a vote' if profile.crossroads_always_voted else 'a choice or a vote'}.",
        "",
        f"The exposure die has these faces: {exposure}. A survivor dies at {profile.deadly_wounds} "
        "wounds. Frostbite counts as a wound and adds one each turn. A bite kills, and spreads to "
        "the least influential survivor there. Each death costs 1 morale. A survivor's health is "
        "the wounds that would kill it. Helpless survivors stay in the colony, and only eat and "
        "draw zombies.",
        "",
        "After all turns comes the colony phase:",
        *(f"- {_chore(chore, profile)}" for chore in profile.order),
        "- Zombies: one arrives for each survivor outside, one for every two in the colony, and "
        f"one for half of the noise tokens. {_arrival(profile)} kills the least influential "
        "survivor there.",
        "",
        "Items. Crises and objectives go by a card's symbol.",
        *glossary(wording),
        "",
        "The decks at the start:",
        *decks(wording),
    ]
    return "\n".join(lines)
