"""The table in words, for people and language models."""

from collections.abc import Iterator, Sequence

from turncoat.core.events import Event, SeenEvent
from turncoat.core.guide import Objective
from turncoat.dead_of_winter.content import SURVIVOR_POWERS
from turncoat.dead_of_winter.rules.board import clockwise, entrances_of, has, members, people
from turncoat.dead_of_winter.rules.colony import food_needed, zombies_due
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.state import HIDDEN, NONE, CrisisRecord, Do, Pile, State
from turncoat.dead_of_winter.text.items import cards_with_symbols
from turncoat.dead_of_winter.text.narration import ENDINGS, claim, counted, player, sentence
from turncoat.dead_of_winter.text.objectives import main_objective, own_objective
from turncoat.dead_of_winter.text.prompts import meaning, question
from turncoat.dead_of_winter.text.retelling import retold
from turncoat.dead_of_winter.text.rulebook import rulebook
from turncoat.dead_of_winter.text.social import WinterSocial
from turncoat.dead_of_winter.text.wording import listed
from turncoat.dead_of_winter.vocabulary import COLONY, ENTRANCES, PLACES


def _noted(notes: dict[str, object]) -> list[str]:
    return [note for note, applies in notes.items() if applies]


def unused_dice(view: State, seat: int) -> list[int]:
    return [face for face in range(1, 7) for _ in range(view.seats[seat].dice[face])]


def _times(count: int) -> str:
    return {1: "", 2: " twice"}.get(count, f" {count} times")


def _claimed(record: CrisisRecord, seat: int) -> str:
    said = {NONE: "", 0: " and claimed to hold no help"}
    return said.get(record.claimed[seat], f" and claimed a worth of {record.claimed[seat]}")


def _checklist(objective: Objective, indent: str = "") -> Iterator[str]:
    yield f"{indent}{objective.title}. {objective.note}".rstrip()
    for text, progress, met in objective.checks:
        yield f"{indent}  [{'?' if met is None else 'x' if met else ' '}] {text} ({progress})"


class WinterNarrator(WinterSocial):
    def rules(self) -> str:
        return rulebook(self.options, self.content, self.words)

    def event(self, event: Event) -> str:
        return sentence(event, self.words)

    def retold(self, events: Sequence[SeenEvent], sentences: Sequence[str]) -> list[str]:
        return retold(events, sentences)

    def action(self, view: State, action: int) -> str:
        return meaning(view, self.words, action)

    def text(self, view: State, seat: int | None) -> str:
        lines = [] if seat is None else [f"You are {player(seat)}."]
        lines += [*self._colony(view), "", *(self.place(view, place) for place in range(PLACES))]
        for other in range(view.players):
            lines += ["", *self.player(view, other, seat)]
        past = [self.past_crisis(view, view.history[index], index) for index in range(view.round)]
        return "\n".join([*lines, "", *filter(None, past), *self._pending(view)])

    def _colony(self, view: State) -> Iterator[str]:
        words = self.words
        when = f"Round {view.round}" if view.round else "The draft"
        left = (
            f"{counted(view.rounds_left, 'round')} left{', counting this one' * bool(view.round)}"
        )
        yield (
            f"{when}; {left}. Morale {view.morale}. "
            f"Food {view.food} (the colony eats {food_needed(view)}). Starvation tokens "
            f"{view.starvation}. Waste {view.waste_count}. Helpless survivors {view.helpless}."
        )
        yield from _checklist(main_objective(view, words))
        if view.round:
            needed = members(view).bit_count()
            yield f"Crisis: {words.crisis(current(view).crisis)}. A total of {needed} averts it."
        if view.round and not view.done:
            later = range(view.turns_taken, view.players)
            waiting_seats = (player(clockwise(view, view.first_player, at)) for at in later)
            yield f"Still to take a turn this round: {listed(waiting_seats, 'nobody')}."
        if view.crises.cards[0] != HIDDEN:
            foreseen = (words.crisis(card) for card in list(view.crises.cards)[:2] if card)
            yield f"Next crises: {listed(foreseen)}."
        yield from _noted(
            {"Nobody may move.": view.no_moves, "Food cannot raise dice.": view.no_feeding}
        )
        waiting = view.crossroads.cards[0]
        if view.crossroads.waiting and waiting != HIDDEN:
            yield f"Crossroads card: {words.crossroads[waiting]}, when {words.trigger(waiting)}."

    def place(self, view: State, place: int) -> str:
        content, deck = self.content, view.decks[place]
        entrances = (
            "Z" * view.zombies[at]
            + "#" * view.barricades[at]
            + "." * (content.entrance_spaces[at] - view.zombies[at] - view.barricades[at])
            for at in range(ENTRANCES)
            if has(entrances_of(1 << place), at)
        )
        name = self.words.places[place].capitalize()
        crowd = f"{people(view, place)}/{content.survivor_spaces[place]} people"
        line = f"{name}: {crowd} [{'|'.join(entrances)}]"
        if due := zombies_due(view, place):
            line += f", due to draw {counted(due, 'zombie')}"
        if place == COLONY:
            return f"{line} (entrances from 1; Z zombie, # barricade, . empty space)"
        line += f", noise {view.noise[place]}/{content.noise_spaces[place]}"
        line += f", {counted(deck.count, 'card')}"
        return "; ".join(filter(None, [line, self.known(view, place)]))

    def known(self, view: State, place: int) -> str:
        """The cards of a location's deck that are in view."""
        cards = list(view.decks[place].cards)[: view.decks[place].count]
        known = [f"{at}. {self._item(card)}" for at, card in enumerate(cards, 1) if card]
        return f"known from the top: {listed(known)}" if known else ""

    def _item(self, card: int) -> str:
        return self.words.items[self.content.cards[card].item]

    def _pile(self, pile: Pile) -> str:
        if pile.count and pile.cards[0] != HIDDEN:
            return cards_with_symbols(list(pile.cards)[: pile.count], self.words)
        return counted(pile.count, "card")

    def character(self, who: int) -> str:
        card = self.content.characters[who]
        return (
            f"{self.words.survivors[who]} (influence {card.influence}, attack {card.attack}+, "
            f"search {card.search}+: {self.words.power(SURVIVOR_POWERS + who)})"
        )

    def survivor(self, view: State, who: int) -> str:
        survivor = view.survivors[who]
        gear = [view.gear[index] for index in range(view.gear_count)]
        notes: dict[str, object] = {
            f"at the {self.words.places[survivor.place]}": True,
            f"health {health(view, self.content, who)}": True,
            f"{survivor.frostbite} frostbite": survivor.frostbite,
            "has moved": has(view.turn.moved, who),
            "ability used": has(view.used, who),
        }
        held = [self._item(g.card) + " (used)" * g.used for g in gear if g.bearer == who]
        return f"{self.character(who)}: {listed([*_noted(notes), *held])}"

    def player(self, view: State, seat: int, reader: int | None) -> Iterator[str]:
        me, words = view.seats[seat], self.words
        marks: dict[str, object] = {
            "you": seat == reader,
            "first player": view.round and seat == view.first_player,
            "to play": view.round and seat == view.turn.seat and not view.done,
            "exiled": me.exiled,
            "THE BETRAYER": me.secrets.betrayer,
            "won": me.won,
        }
        dice = listed(unused_dice(view, seat))
        title = listed([player(seat).capitalize(), *_noted(marks)])
        yield f"{title}. Unused dice: {dice}. Hand: {self._pile(me.hand)}."
        if seat == view.turn.seat and view.turn.held_die:
            yield f"  Will spend the {view.turn.held_die} next."
        if reader is not None and (
            seen := [c for c in view.knowledge[reader].hands[seat].cards if c]
        ):
            doubt = " (or on the crisis)"
            yield f"  Known to hold: {listed(words.card(abs(c)) + doubt * (c < 0) for c in seen)}."
        yield from self._objective(view, seat, reader in (seat, None))
        if me.given.count:
            yield f"  On the crisis: {self._pile(me.given)}."
        if conduct := self.conduct(view, seat):
            yield f"  {conduct}"
        if seat != reader and me.hand.count + me.given.count:
            drawn = (self._deck(at) for at, count in enumerate(me.conduct.drawn) if count > 0)
            yield f"  May hold cards of these decks: {listed(drawn)}."
        if deeds := self._deeds(view, seat):
            yield f"  So far: {deeds}."
        yield from (
            f"  - {self.survivor(view, who)}"
            for who in sorted(words.survivors)
            if has(me.party, who)
        )
        if view.round == 0 and reader in (seat, None):
            for slot, who in enumerate(me.secrets.offered):
                status = "kept" if has(me.secrets.kept, slot) else "offered"
                yield f"  - {status}: {self.character(who)}"

    def _objective(self, view: State, seat: int, in_view: bool) -> Iterator[str]:
        goals = [self.content.goals[index] for index in own_goals(view, seat) if index]
        if in_view and goals:
            yield from _checklist(own_objective(view, self.words, seat), "  ")
        else:
            title = "Secret objective" if view.done else "Objective shown on exile"
            yield from (f"  {title}: {self.words.goal(goal)}." for goal in goals)

    def conduct(self, view: State, seat: int) -> str:
        conduct, claimed = view.seats[seat].conduct, current(view).claimed[seat]

        def by_seat(counts: list[int]) -> str:
            return listed((player(other) + _times(n) for other, n in enumerate(counts) if n), "")

        places = self.words.places
        searches = (f"{places[at]}{_times(n)}" for at, n in enumerate(conduct.searches) if n)
        facts = {
            "Says": claim(claimed).rstrip(".") if view.round and claimed != NONE else "",
            "Suspects": player(conduct.suspect) if conduct.suspect != NONE else "",
            "Searched": listed(searches, ""),
            "Attacked": by_seat(list(conduct.assaults)),
            "Called a vote on": by_seat(list(conduct.accusations)),
            "Voted to exile": by_seat(list(conduct.votes_against)),
            "Voted to keep": by_seat(list(conduct.votes_for)),
        }
        return " ".join(f"{label}: {fact}." for label, fact in facts.items() if fact)

    def _deck(self, place: int) -> str:
        return "starting" if place == COLONY else self.words.places[place]

    def _deeds(self, view: State, seat: int) -> str:
        conduct = view.seats[seat].conduct
        counts = {
            "zombies killed": conduct.kills,
            "barricades built": conduct.barricades,
            "food added": conduct.food_added,
            "food spent on dice": conduct.food_spent,
            "zombies attracted": conduct.attracted,
            "cards stolen": conduct.thefts,
            "cards given to the main objective": conduct.donations,
        }
        return listed((f"{what} {count}" for what, count in counts.items() if count), "")

    def past_crisis(self, view: State, record: CrisisRecord, index: int) -> str:
        if not record.resolved:
            return ""
        givers = (
            f"{player(seat)} gave {counted(record.given[seat], 'card')}{_claimed(record, seat)}"
            for seat in range(view.players)
        )
        bad = (
            f"{n} from the {self._deck(at)} deck" for at, n in enumerate(record.harmful_from) if n
        )
        symbols = self.words.symbols(self.content.crisis_symbols[record.crisis])
        return (
            f"Round {index + 1}'s crisis needed {record.needed} {symbols}, and "
            f"{'failed' if record.failed else 'was averted'}: good cards added {record.help} and "
            f"bad ones took off {record.harm}. Bad cards: {listed(bad)}. "
            f"{listed(givers).capitalize()}."
        )

    def crossroads(self, view: State) -> str:
        """Whom and where the card being resolved means by "the player" and "here"."""
        if not view.dilemma or view.turn.subject == NONE:
            return ""
        who, place = self.words.survivors[view.turn.subject], self.words.places[view.turn.place]
        return f"Crossroads for {player(view.turn.seat)}, with the {who} at the {place}."

    def _pending(self, view: State) -> Iterator[str]:
        if view.done:
            yield f"The game is over: {ENDINGS[view.ending]}."
            return
        step = top(view)
        if crossroads := self.crossroads(view):
            yield crossroads
        if step.kind == Do.SEARCH:
            yield f"Looking at {counted(step.extra, 'card')}, to keep {step.count}."
        yield f"{player(view.seat).capitalize()} decides. {question(view, self.words)}"
