import pickle
import random

import numpy as np
import pytest

from tests import invariants
from tests.tables import game_at
from turncoat import InputError
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch


def first_turn(table="winter"):
    state = game_at(table).new(0)
    while not state.view().field("question.kind")[0]:
        state.step(state.legal_actions()[0])
    return state


def labelled(view, name):
    counts = zip(view.game.observation_fields[name].labels, view.field(name), strict=True)
    return {label: count for label, count in counts if count}


def survivors(state):
    pack, party = state.game.pack, [seat.party for seat in state.record.seats]
    names = sorted(pack.survivors, key=lambda name: pack.survivors[name].influence)
    return [name for who, name in enumerate(names) if sum(party) >> who & 1]


def test_a_winter_position_shows_what_was_asked_for():
    state = first_turn()
    seat, before, someone = state.seat, bytes(state.record), survivors(state)[0]
    crisis = list(state.game.pack.crises)[3]
    position = state.edited(
        morale=2,
        food=7,
        rounds_left=1,
        betrayer=seat,
        crisis=crisis,
        zombies={"colony-2": 3, "School": 2},
        hands={seat: ["fuel", "fuel"]},
        dice={seat: [6, 1]},
        survivors={someone: {"place": "school", "wounds": 2}},
    )
    view = position.view()
    shown = ["colony.morale", "colony.food", "colony.rounds_left", "me.betrayer"]
    assert [view.field(name) for name in shown] == [2, 7, 1, 1]
    assert labelled(view, "me.hand") == {"fuel": 2}
    assert labelled(view, "me.objective").keys() <= state.game.pack.betrayal.keys()
    assert set(labelled(view, "crisis.symbols")) == set(state.game.pack.crises[crisis].needs)
    assert view.field("me.dice").tolist() == [2, 1, 1, 1, 1, 1]
    school = view.game.observation_fields["question.place"].labels.index("school")
    assert [view.field(f"places[{school}].{name}") for name in ("zombies", "people")] == [2, 1]
    assert (view.field("colony.zombies")[1], sum(position.roles())) == (3, 1)
    assert (view.history, bytes(state.record)) == ([], before)
    position.step(position.legal_actions()[0])
    assert pickle.loads(pickle.dumps(position)).verified().history(0) == position.history(0)


def test_a_dorasure_position_shows_what_was_asked_for():
    state = game_at("dorasure").new(0)
    hexes = state.game.observation_fields["place"].labels
    place = hexes[state.game.content.map.belk]
    view = state.edited(
        gauge=state.game.pack.gauge.last - 1, heroes={state.seat: {"life": 1, "place": place}}
    ).view()
    assert (view.field("spaces_left"), view.field("heroes[0].life")) == (1, 1)
    assert labelled(view, "place") == {place: 1}


@pytest.mark.parametrize(
    ("make", "changes", "cause"),
    [
        (first_turn, {"moral": 1}, "did you mean 'morale'"),
        (first_turn, {"morale": 0}, "morale"),
        (first_turn, {"food": 300}, "food"),
        (first_turn, {"rounds_left": 11}, "from 1 to 10"),
        (first_turn, {"helpless": 99}, "the colony holds"),
        (first_turn, {"zombies": {"school": 99}}, "zombies and barricades at school"),
        (first_turn, {"noise": {"colony": 1}}, "no location"),
        (first_turn, {"hands": {-1: []}}, "a seat should be from 0 to 3"),
        (first_turn, {"hands": {0: ["fuel"] * 40}}, "no deck has another fuel"),
        (first_turn, {"dice": {0: [7]}}, "dice"),
        (first_turn, {"survivors": {"nobody": {}}}, "no survivor in play"),
        (lambda: first_turn("winter-2"), {"betrayer": 0}, "rule out"),
        (lambda: game_at("winter").new(0), {"dice": {0: [1]}}, "after the draft"),
        (lambda: game_at("dorasure").new(0), {"gauge": 99}, "gauge should be from 0"),
        (lambda: game_at("dorasure").new(0), {"heroes": {0: {"life": 0}}}, "life should be from 1"),
        (lambda: game_at("dorasure").new(0), {"heroes": {0: {"place": "Z9"}}}, "no hex"),
        (lambda: game_at("kuhn").new(0), {"cards": [0, 1]}, "step and resample"),
    ],
)
def test_a_position_that_could_not_be_is_refused(make, changes, cause):
    with pytest.raises(InputError, match=cause):
        make().edited(**changes)


def winter_changes(state, draw):
    pack, seat = state.game.pack, draw.randrange(state.game.players)
    place, wounds = draw.choice(["colony", *pack.locations]), draw.randrange(4)
    return {
        "morale": draw.randint(1, 10),
        "rounds_left": draw.randint(1, 10),
        "helpless": draw.randrange(25),
        "betrayer": draw.choice([seat, "nobody"]),
        "crisis": draw.choice(list(pack.crises)),
        "barricades": {draw.choice(list(pack.locations)): draw.randrange(4)},
        "hands": {seat: draw.choices(list(pack.items), k=draw.randrange(5))},
        "dice": {seat: draw.choices(range(1, 7), k=draw.randrange(11))},
        "survivors": {name: {"place": place, "wounds": wounds} for name in survivors(state)[:2]},
    }


def dorasure_changes(state, draw):
    seat, hexes = draw.randrange(state.game.players), state.game.observation_fields["place"].labels
    hero = {"place": draw.choice(hexes), "xp": draw.randrange(8), "resource": draw.randrange(3)}
    return {"gauge": draw.randrange(15), "dragon_damage": draw.randrange(9), "heroes": {seat: hero}}


@pytest.mark.parametrize("table", ["winter", "winter-3-rulebook", "dorasure-5"])
def test_every_position_that_is_accepted_keeps_the_invariants_to_its_end(table):
    game, draw, positions = game_at(table), random.Random(0), []
    changes = winter_changes if "winter" in table else dorasure_changes
    while len(positions) < 150:
        state = game.new(draw.randrange(1000))
        while not state.done and len(positions) < 150:
            try:
                state = state.edited(**dict(draw.sample(list(changes(state, draw).items()), 2)))
                positions += [state.copy(), state.resample(state.seat, 0)]
            except InputError:
                pass
            for _ in range(7):
                if not state.done:
                    state.step(draw.choice(state.legal_actions()))
    batch, bot = Batch(game, len(positions)), baseline(game, "random")
    for row, position in enumerate(positions):
        batch.load(position, [row])
    for _ in range(10):
        invariants.check(batch)
        rows = np.flatnonzero(~batch.done)
        batch.step(bot.choose(batch, rows), rows)
    play_out(batch, baseline(game, "expert"))
    invariants.check(batch)
