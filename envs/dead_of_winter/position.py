"""Setting up a position: what `State.edited` may change, and within which limits."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from turncoat.compiler.language import clear
from turncoat.core.positions import in_range, named
from turncoat.core.spec import GameSpec
from turncoat.dead_of_winter.actions import FAMILIES, Act
from turncoat.dead_of_winter.content import Betrayer, Content, Numbers, numbers
from turncoat.dead_of_winter.rules.board import has, members, room
from turncoat.dead_of_winter.rules.cards import draw, put, put_under
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.knowledge import forget_either
from turncoat.dead_of_winter.rules.setup import deal_objectives
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health, is_alive
from turncoat.dead_of_winter.state import Deck, Do, State
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    COLONY_ENTRANCES,
    MAX_COUNT,
    MAX_MORALE,
    MAX_PILE,
    MAX_ROUNDS,
)
from turncoat.errors import InputError
from turncoat.files.schema import Name, Schema, validate

MOST_DICE = 10
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Dice = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(max_length=MOST_DICE)]
Hand = Annotated[list[Name], Field(max_length=MAX_PILE)]

_TRACKS = ("morale", "food", "starvation", "samples", "helpless")
_AFTER_THE_DRAFT = ("helpless", "survivors", "dice", "crisis")


class SurvivorChanges(Schema):
    place: Name | None = None
    wounds: Count | None = None
    frostbite: Count | None = None


class Changes(Schema):
    morale: int | None = Field(None, ge=1, le=MAX_MORALE, description="Morale, from 1 to 10")
    food: Count | None = Field(None, description="Food in the supply")
    starvation: Count | None = Field(None, description="Starvation tokens")
    samples: Count | None = Field(None, description="Zombie samples")
    rounds_left: int | None = Field(None, description="Rounds left, this one included")
    zombies: dict[Name, Count] = Field(
        {}, description="By entrance: `colony-1` to `colony-6`, or a location"
    )
    barricades: dict[Name, Count] = Field({}, description="By entrance")
    noise: dict[Name, Count] = Field({}, description="By location")
    hands: dict[int, Hand] = Field(
        {}, description="By seat, a list of items. The old cards go under their decks"
    )
    betrayer: int | Literal["nobody"] | None = Field(
        None, description="A seat, or `nobody`. A seat whose role changes draws a new objective"
    )
    helpless: Count | None = Field(None, description="Helpless survivors; after the draft")
    survivors: dict[Name, SurvivorChanges] = Field(
        {}, description="For those in play, any of `place`, `wounds` and `frostbite`"
    )
    dice: dict[int, Dice] = Field({}, description="By seat, its unused dice; after the draft")
    crisis: Name | None = Field(None, description="This round's crisis; after the draft")


def arrange(game: GameSpec, state: State, given: Mapping[str, Any]) -> None:
    changes = validate(Changes, given, "position")
    content, number = game.content, numbers(game.pack)  # type: ignore[arg-type]
    if top(state).kind not in (Do.TURN, Do.DRAFT):
        raise InputError("a position can be edited only in the draft, or between a turn's actions")
    for name in _AFTER_THE_DRAFT if state.round == 0 else ():
        if getattr(changes, name) not in (None, {}):
            raise InputError(f"position: {name} can be set only after the draft; play it first")
    for name in _TRACKS:
        if getattr(changes, name) is not None:
            setattr(state, name, getattr(changes, name))
    if changes.rounds_left is not None:
        most = min(MAX_ROUNDS - state.round, state.crises.count) + (state.round > 0)
        state.rounds_left = in_range("rounds_left", changes.rounds_left, 1, most)
    if changes.betrayer is not None:
        _set_betrayer(state, content, changes.betrayer)
    if changes.crisis is not None:
        _set_crisis(state, changes.crisis, named("crisis", changes.crisis, number.crises))
    for seat, faces in changes.dice.items():
        for face in range(1, 7):
            state.seats[_seat(state, seat)].dice[face] = faces.count(face)
        state.turn.held_die = 0
    _set_tokens(state, content, number, changes)
    _set_hands(state, content, number, changes.hands)
    _set_survivors(state, content, number, changes.survivors)


def _seat(state: State, seat: int) -> int:
    return in_range("a seat", seat, 0, state.players - 1)


def _set_tokens(state: State, content: Content, number: Numbers, changes: Changes) -> None:
    locations = {name: place for name, place in number.places.items() if place != COLONY}
    entrances = {name: n for n, name in enumerate(FAMILIES[Act.ENTRANCE][:COLONY_ENTRANCES])}
    entrances |= {name: COLONY_ENTRANCES + place - 1 for name, place in locations.items()}
    for tokens, counts in (
        (state.zombies, changes.zombies),
        (state.barricades, changes.barricades),
    ):
        for name, count in counts.items():
            tokens[named("entrance", name, entrances)] = count
    for name, entrance in entrances.items():
        taken, spaces = (
            state.zombies[entrance] + state.barricades[entrance],
            content.entrance_spaces,
        )
        in_range(f"the zombies and barricades at {name}", taken, 0, spaces[entrance])
    for name, count in changes.noise.items():
        place = named("location", name, locations)
        state.noise[place] = in_range(f"the noise at {name}", count, 0, content.noise_spaces[place])


def _set_survivors(
    state: State, content: Content, number: Numbers, changes: Mapping[str, SurvivorChanges]
) -> None:
    in_play = {name: who for name, who in number.survivors.items() if is_alive(state, who)}
    for name, wanted in changes.items():
        who = named("survivor in play", name, in_play)
        survivor = state.survivors[who]
        survivor.wounds = survivor.wounds if wanted.wounds is None else wanted.wounds
        survivor.frostbite = survivor.frostbite if wanted.frostbite is None else wanted.frostbite
        if health(state, content, who) < 1:
            raise InputError(f"position: those wounds would have killed the {name}")
        if wanted.place is not None:
            state.present[survivor.place] &= ~(1 << who)
            survivor.place = named("place", wanted.place, number.places)
            state.present[survivor.place] |= 1 << who
            if survivor.place == COLONY and state.seats[survivor.owner].exiled:
                raise InputError(f"position: the {name} is in exile, and cannot be in the colony")
    for name, place in number.places.items():
        if room(state, content, place) < 0:
            raise InputError(f"position: the {name} holds {content.survivor_spaces[place]} people")


def _set_betrayer(state: State, content: Content, betrayer: int | str) -> None:
    seat = _seat(state, betrayer) if isinstance(betrayer, int) else None
    if content.betrayer == (Betrayer.ALWAYS if seat is None else Betrayer.NEVER):
        raise InputError(f"position: this game's options rule out betrayer={betrayer!r}")
    for other in range(state.players):
        secrets = state.seats[other].secrets
        if secrets.betrayer != (other == seat):
            if not has(members(state), other):
                raise InputError(f"position: exile has settled seat {other}'s role")
            secrets.betrayer, secrets.objective = other == seat, 0
            secrets.sabotage = secrets.first_sabotage_round = secrets.lies = 0
    if not content.cooperative:
        deal_objectives(state, content)


def _set_crisis(state: State, name: str, crisis: int) -> None:
    deck, record = state.crises, current(state)
    if crisis != record.crisis:
        if crisis not in _cards(deck):
            raise InputError(f"position: the crisis {name} is already past")
        deck.cards[_cards(deck).index(crisis)], record.crisis = record.crisis, crisis
        clear(deck.seen_by)


def _set_hands(
    state: State, content: Content, number: Numbers, hands: Mapping[int, list[str]]
) -> None:
    """Cards only change places, so a resampled game still finds every one."""
    for seat in hands:
        player = state.seats[_seat(state, seat)]
        for index in range(player.hand.count):
            card = player.hand.cards[index]
            home = state.decks[content.cards[card].deck]
            if home.count < MAX_PILE:
                put_under(home, card, 0)
            else:
                state.removed[card] += 1
        clear(player.hand)
        clear(player.conduct.drawn)
        for knowledge in state.knowledge:
            clear(knowledge.hands[seat])
    for seat, items in hands.items():
        for name in items:
            card = _draw_item(state, content, name, named("item", name, number.items))
            put(state.seats[seat].hand, card)
            state.seats[seat].conduct.drawn[content.cards[card].deck] += 1


def _draw_item(state: State, content: Content, name: str, item: int) -> int:
    for deck in state.decks:
        for index, card in enumerate(_cards(deck)):
            if content.cards[card].item == item:
                forget_either(deck.shuffled_in, card)
                return draw(deck, index)
    raise InputError(f"position: no deck has another {name}; set the hand that holds it too")


def _cards(deck: Deck) -> list[int]:
    return list(deck.cards)[: deck.count]
