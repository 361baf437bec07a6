"""Each crisis, against its published needs and penalty."""

import pytest

from tests.dead_of_winter.scene import PACK, Scene, card, entrance

ITEMS = {"food": "food-1", "fuel": "fuel", "medicine": "medicine", "tool": "junk"}
CRISES = {
    "east-side-swarm": ("medicine tool", "zombies+6"),
    "north-side-swarm": ("tool fuel", "zombies+6"),
    "west-side-swarm": ("food medicine", "zombies+6"),
    "broken-gate": ("tool", "zombies+8 morale-1"),
    "wandering-herd": ("tool", "zombies+12"),
    "split-loyalties": ("tool", "morale-1"),
    "ice-storm": ("tool", "frostbite+2 barricades-2"),
    "cold-stoves": ("fuel", "morale-2"),
    "snowed-in": ("fuel", "morale-1 still+1"),
    "walls-for-firewood": ("fuel", "zombies+10 barricades-1"),
    "lights-out": ("fuel", "zombies+12"),
    "fever": ("medicine", "morale-2"),
    "long-night-watch": ("medicine", "frostbite+5 wounds+1"),
    "infection": ("medicine", "wounds+8 morale-1"),
    "empty-bowls": ("food", "morale-2"),
    "weak-limbs": ("food", "morale-1"),
    "rats": ("food", "waste+3 morale-1"),
    "pilfering": ("food", "hand-1 morale-1"),
    "thin-rations": ("food", "starvation+1 morale-1"),
    "famine": ("food", "deaths+2 morale-2 party-1 dice-1 zombies-1"),
}


def after(name, *given):
    scene = Scene(rules="rulebook").crisis(name).barricades(colony=[0] * 5 + [1], hospital=1)
    scene.contribute(*given)
    scene.record.removed[card("food-2")] = 3
    scene.give("radio").end_round(*[4] * (name == "ice-storm" and not given))
    for rolls in ([5, 1], [6]) if scene.asked[1] == "chilled" else ():
        scene.do("survivor 0", rolls=rolls)
    while scene.asked[1] == "passed":
        scene.do("survivor 0")
    return scene


@pytest.mark.parametrize("name", PACK.crises)
def test_a_crisis_takes_its_symbols_and_its_penalty_falls_only_if_it_fails(name):
    symbols, changes = CRISES[name]
    for symbol, item in ITEMS.items():
        failed = Scene().crisis(name).contribute(*[item] * 4).end_round().record.history[0].failed
        assert failed == (symbol not in symbols)
    averted = after(name, *[ITEMS[symbols.split()[0]]] * 4)
    assert after(name).since(averted.counts()) == set(changes.split())


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("east-side-swarm", ["library", "grocery-store"]),
        ("north-side-swarm", ["school", "police-station"]),
        ("west-side-swarm", ["hospital", "gas-station"]),
    ],
)
def test_a_swarm_comes_to_its_two_locations(name, places):
    zombies = Scene().crisis(name).end_round().record.zombies
    assert [zombies[entrance(place)] for place in places] == [3, 3]


def test_survivors_pass_to_the_left():
    assert after("split-loyalties").party(1) == ["farmer", "librarian"]


def test_a_penalty_goes_by_influence_and_spares_exiles():
    scene = Scene().exile(3).crisis("famine").end_round()
    assert [scene.alive(name) for name in ("farmer", "cook", "dispatcher")] == [False, True, False]
    scene = Scene().exile(3).crisis("long-night-watch").end_round()
    assert [scene[name].frostbite for name in ("farmer", "dispatcher", "builder")] == [0, 1, 0]
