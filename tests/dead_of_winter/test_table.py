"""What revision 2 adds to the observation."""

import pickle

import numpy as np
import pytest

from tests.dead_of_winter.scene import NUMBER, Scene, game_of
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.vocabulary import Ability
from turncoat.errors import InputError

PAIRS = {
    "who": lambda scene, other: scene.add("chemist" if other else "ninja", 1, "school"),
    "where": lambda scene, other: scene.put("school", "nurse" if other else "cook"),
    "wounds": lambda scene, other: setattr(scene["nurse"], "wounds", 3 * other),
    "equipment": lambda scene, other: scene.equip("nurse", "rifle" if other else "pistol"),
    "drawn": lambda scene, other: scene.record.seats[1].conduct.drawn.__setitem__(2, other),
    "dice": lambda scene, other: scene.dice(*[6 if other else 1] * 3, seat=1),
    "blame": lambda scene, other: setattr(scene.record.seats[1].conduct, "blame", 30 + other),
}


def decoded(view, target, name):
    """The counts of one of a target's fields, by the end of its name."""
    return view.field(next(field for field in target.fields if field.endswith(name)))


def target_of(scene, action):
    return scene.game.action_targets[scene.game.action_names.index(action)]


@pytest.mark.parametrize("revision", [1, 2])
@pytest.mark.parametrize("pair", PAIRS)
def test_only_revision_2_shows_another_players_pieces(pair, revision):
    one, other = Scene(revision=revision), Scene(revision=revision)
    PAIRS[pair](one, False), PAIRS[pair](other, True)
    assert np.array_equal(one.state.observation(0), other.state.observation(0)) == (revision == 1)


def test_a_seat_is_shown_its_own_lies_and_nobody_else_is():
    game, told = game_of(revision=2, betrayer="always"), 0
    for state in map(game.new, range(5)):
        baseline(game, "veteran:saboteur").play_alone(state, 0b1111)
        lies = state.summary()["traitor_lies"]
        assert state.view(state.roles().index(1)).field("own.lies") == lies
        assert state.view(state.roles().index(0)).field("own.lies") == 0
        told += lies
    assert told


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, [1, 0, 44]),
        ({"talk": False, "betrayer": "likely"}, [0, 0, 80]),
        ({"hardcore": True, "betrayer": "always"}, [1, 1, 100]),
        ({"players": 2}, [0, 1, 0]),
    ],
)
def test_the_options_in_force_are_shown(options, shown):
    view = game_of(revision=2, **options).new(0).view()
    assert [view.field(f"options.{name}") for name in ("talk", "hardcore", "betrayer")] == shown


def test_each_answer_is_described_by_its_target():
    scene = Scene(revision=2).add("ninja", seat=2).equip("ninja", "pistol")
    scene["ninja"].wounds = 3
    view = scene.do("assault", "survivor farmer").state.view()
    assert [decoded(view, target_of(scene, act), "weakest") for act in scene.legal] == [4, 1, 4]
    view, names = scene.do("player +2").state.view(), scene.game.observation_fields["own.party"]
    targets = [target_of(scene, action) for action in scene.legal]
    victims = [names.labels[decoded(view, target, "name") - 1] for target in targets]
    assert victims == scene.party(2)
    ninja = targets[victims.index("ninja")]
    assert [decoded(view, ninja, name) for name in ("health", "power")] == [1, Ability.SAFE_ATTACKS]
    assert decoded(view, ninja, "gear").tolist() == [1 + NUMBER.items["pistol"], 0, 0, 0]
    assert names.labels[view.field("subject.survivor") - 1] == "farmer"


def test_the_first_802_values_of_revision_2_are_revision_1s_and_every_health_is_the_rules():
    old, new = (game_of(revision=revision, objective="random") for revision in (1, 2))
    batches = [
        Batch(game, 60) for game in (old, new, pickle.loads(pickle.dumps(new.shortened(802))))
    ]
    for batch in batches:
        batch.reset(np.arange(60))
    assert list(new.observation_fields.items())[: len(old.observation_fields)] == list(
        old.observation_fields.items()
    )
    then, now, cut = batches
    for step in range(200):
        cut.states[:] = then.states[:] = now.states
        assert np.array_equal(cut.observe(), now.observe()[:, :802])
        if not now.states["seats"]["given"]["count"].any():  # A bad card's worth is a rule.
            assert np.array_equal(then.observe(), cut.observe())
        view = now.view(step % 60, 0)
        for seat in range(4):
            party = [who for who in range(40) if view.record.seats[seat].party >> who & 1]
            for slot, who in enumerate(party):
                shown = view.field(f"players[{seat}].party[{slot}].health")
                assert shown == health(view.record, new.content, who)
        rows = np.flatnonzero(~now.done)
        now.step(baseline(new, "expert").choose(now, rows), rows)


def test_a_mimic_beside_a_tough_survivor_shows_the_same_health():
    powers = {card.power.does: name for name, card in game_of().pack.survivors.items()}
    scene = Scene(revision=2).add(powers["mimic"], 1, "school").add(powers["tough"], 2, "school")
    slot = scene.party(1).index(powers["mimic"])
    assert scene.state.view(0).field(f"players[1].party[{slot}].health") == 5


def test_a_game_serves_its_own_layout_and_the_one_that_it_begins_with():
    old, new = game_of(revision=1), game_of(revision=2)
    assert old.layouts == game_of(revision=0).layouts == {"2ab0909dd57bcf0c": 802}
    assert new.layouts == {new.layout_hash: new.observation_size, old.layout_hash: 802}
    with pytest.raises(InputError, match="can have 802 values, not 900"):
        old.shortened(900)
