"""W22: each item and each survivor, against what its published card does."""

import pytest

from tests.dead_of_winter.scene import BITE, BLANK, FROSTBITE, NUMBER, PACK, WOUND, Scene

# The farmer stands in the colony with a wound, before five zombies, and has the dice 1, 2, 4 and 5.
# Each case gives the answers after the action, the rolls, and what changes.
KILL = "entrance colony-1"
CARDS = {
    "starting-food": ([], [], "food+1"),
    "food-1": ([], [], "food+1"),
    "food-2": ([], [], "food+2"),
    "food-3": ([], [], "food+3"),
    "starting-medicine": ([], [], "wounds-1"),
    "medicine": ([], [], "wounds-1"),
    "padlock": (["entrance colony-3"] * 2, [], "barricades+2"),
    "scissors": ([KILL], [], "zombies-1"),
    "lamp": ([KILL], [WOUND], "zombies-1 wounds+1"),
}
EQUIPMENT = {
    "pistol": ([KILL], [], "zombies-1 dice-1"),
    "martial-arts-book": ([KILL], [], "zombies-1 dice-1"),
    "shotgun": ([KILL] * 2, [], "zombies-2 dice-1"),
    "rifle": (["entrance school"], [], "zombies-1"),
    "knife": ([KILL], [WOUND], "zombies-1 dice-1 wounds+1"),
    "wrench": ([KILL], [WOUND], "zombies-1 dice-1 wounds+1"),
    "lighter": (["item fuel", *[KILL] * 3], [], "zombies-4 dice-1 hand-1 waste+1"),
    "bat": ([KILL] * 2, [WOUND, FROSTBITE], "zombies-2 dice-1 wounds+1 frostbite+1"),
    "hammer": (["entrance colony-3"] * 2, [], "barricades+2 dice-1"),
    "mop": ([], [], "waste-5 dice-1"),
    "barricade-book": (["entrance colony-3"], [], "barricades+1"),
    "cookbook": ([], [], "food+1"),
}
ABILITIES = {
    "mall-santa": ([], [], "morale+1 party-1"),
    "pirate": ([], [], "hand+1"),
    "cook": ([], [], "food+2 dice-1"),
    "janitor": ([], [], "waste-5 dice-1"),
    "mother": ([KILL] * 2, [], "zombies-2 dice-1"),
    "chemist": (["item adrenaline", *[KILL] * 3], [], "zombies-3 dice-2 hand-1 waste+1"),
    "builder": (["entrance colony-3"], [], "barricades+1"),
    "doctor": ([], [], "wounds-1"),
    "soldier": ([KILL] * 2, [], "zombies-2 dice-1"),
    "sheriff": ([KILL] * 2, [WOUND], "zombies-2 dice-1 wounds+1"),
}
covered = {*CARDS, *EQUIPMENT, *ABILITIES}


def each(argument, names):
    covered.update(name for name in names)
    return pytest.mark.parametrize(argument, names)


def busy():
    scene = Scene().remove("principal").zombies(colony=[3, 2], school=1).dice(1, 2, 4, 5)
    scene["farmer"].wounds = 1
    return scene.waste(6).set(helpless=1).give("fuel", "adrenaline").give("junk", seat=1)


def having(name):
    """A scene, the survivor who has this item or ability, and the action that uses it."""
    if name in PACK.survivors:
        return busy().add(name), name, f"ability {name}"
    if PACK.items[name].kind == "equip":
        return busy().equip("farmer", name), "farmer", f"item {name}"
    return busy().give(name), "farmer", f"item {name}"


@pytest.mark.parametrize("name", CARDS | EQUIPMENT | ABILITIES)
def test_w22_a_power_does_what_its_card_says_once(name):
    answers, rolls, changes = (CARDS | EQUIPMENT | ABILITIES)[name]
    scene, _, action = having(name)
    before = scene.counts()
    scene.do(action, *answers, rolls=rolls)
    assert scene.since(before) == {*changes.split(), *["hand-1", "waste+1"] * (name in CARDS)}
    assert scene.asked == (0, "turn")
    if name != "mall-santa":
        assert not scene.dice(6, 6).give("fuel", "adrenaline").waste(6).can(action)


@pytest.mark.parametrize(
    ("name", "face"),
    [("cook", 4), ("mother", 1), ("soldier", 5), ("sheriff", 4), ("pistol", 3), ("knife", 1)],
)
def test_a_power_needs_its_die(name, face):
    scene, _, action = having(name)
    assert scene.dice(face).can(action)
    assert not scene.dice(face - 1).can(action)


@pytest.mark.parametrize(
    "name", ["pirate", "cook", "mother", "chemist", "soldier", "cookbook", "barricade-book", "mop"]
)
def test_some_powers_work_only_in_the_colony(name):
    scene, who, action = having(name)
    assert not scene.put("school", who).can(action)


def test_the_mother_needs_someone_helpless_and_santa_leaves_only_as_the_turn_starts():
    assert not busy().add("mother").set(helpless=0).can("ability mother")
    assert not busy().add("mall-santa").do("clean").can("ability mall-santa")


def test_a_shotgun_makes_noise_outside():
    scene = busy().equip("farmer", "shotgun").put("school", "farmer").do("item shotgun")
    assert sum(scene.record.noise) == 1


@each("name", ["teacher"])
def test_the_teacher_kills_safely_at_the_school(name):
    scene, who, action = having(name)
    assert not scene.can(action)
    before = scene.put("school", who).dice(1).counts()
    assert scene.do(action).since(before) == {"zombies-1", "dice-1"}


@each("name", ["fuel", "starting-fuel", "trucker"])
def test_safe_moves(name):
    scene, who, action = having(name)
    before = list(scene.record.dice.drawn)
    scene.do("move trucker" if who == name else action, "place school")
    assert (scene.where(who), list(scene.record.dice.drawn)) == ("school", before)


@each("name", ["ninja"])
def test_safe_attacks(name):
    scene = having(name)[0]
    before = list(scene.record.dice.drawn)
    scene.do("attack ninja", KILL, "attack ninja", KILL)
    assert (scene.record.zombies[0], list(scene.record.dice.drawn)) == (1, before)


DICE = {
    "junk": (["die 1"], [6], [2, 4, 5, 6]),
    "starting-junk": (["die 5"], [1], [1, 1, 2, 4]),
    "exercise-book": (["die 2"], [3], [1, 3, 4, 5]),
    "adrenaline": (["die 1", "die 6"], [], [2, 4, 5, 6]),
    "leadership-book": (["die 2"], [], [1, 3, 4, 5]),
    "mayor": (["die 5"], [], [1, 2, 4, 6]),
    "psychiatrist": (["die 1", "die 2", "pass"], [6, 6], [4, 5, 6, 6]),
}


@each("name", DICE)
def test_changing_dice(name):
    answers, rolls, faces = DICE[name]
    scene, _, action = having(name)
    assert scene.do(action, *answers, rolls=rolls).faces() == faces


@each("name", ["radio"])
def test_the_radio_moves_a_pip(name):
    scene, _, action = having(name)
    scene.dice(4, seat=1).do(action, "player +1", "die 1")
    assert (scene.faces(0), scene.faces(1)) == ([2, 2, 4, 5], [3])


@each("name", ["night-goggles"])
def test_an_extra_die(name):
    assert len(Scene().equip("farmer", name).end_round().faces()) == 4


@each("name", ["outsider-1", "outsider-2", "outsider-3"])
def test_outsiders(name):
    scene = Scene(rules="rulebook").give(name).do(f"item {name}")
    assert (len(scene.party()), scene.record.helpless) == (3, int(name[-1]) - 1)


@each("name", ["megaphone"])
def test_the_megaphone_draws_four_from_one_place(name):
    scene, _, action = having(name)
    scene.zombies(hospital=4).do(action, "entrance hospital", "entrance colony-3")
    assert scene.legal == ["pass", "entrance hospital"]
    scene.do(*["entrance hospital", "entrance colony-4"] * 3)
    assert scene.record.zombies[:4] == [3, 2, 1, 3]


PLANS = {f"{place}-plans": place for place in PACK.locations} | {
    "farmer": "grocery-store",
    "dispatcher": "police-station",
    "nurse": "hospital",
    "librarian": "library",
    "principal": "school",
}


@each("name", PLANS)
def test_plans_keep_one_more_card_there_once_a_round(name):
    def kept(scene, who):
        before = len(scene.hand())
        scene.do(f"search {who}")
        while scene.asked[1] == "search":
            scene.do(scene.legal[-1])
        return len(scene.hand()) - before

    who = name if name in PACK.survivors else "trainer"
    scene = Scene().add(who).equip(who, *[name] * (who != name))
    assert kept(scene.put("school" if PLANS[name] != "school" else "library", who), who) == 1
    assert [kept(scene.put(PLANS[name], who), who) for _ in range(2)] == [2, 1]


LOOKS = {
    "flashlight": (["floodlight"], 4, 1),
    "waitress": (["rummage"], 4, 0),
    "accountant": ([], 2, 0),
}


@each("name", LOOKS)
def test_seeing_more_cards(name):
    answers, seen, noise = LOOKS[name]
    scene, who, _ = having(name)
    scene.stack("library", "lamp", "fuel", "cookbook", "junk", "food-1").put("library", who)
    items = [n for n in scene.do(f"search {who}", *answers).legal if n.startswith("item")]
    assert (len(items), sum(scene.record.noise)) == (seen, noise)


@each("name", ["snowshoes", "park-ranger"])
def test_frostbite_becomes_a_wound(name):
    scene, who, _ = having(name)
    before = scene.counts()
    assert scene.do(f"move {who}", "place school", rolls=[FROSTBITE]).since(before) == {"wounds+1"}


@each("name", ["rotten-flesh", "stunt-dog"])
def test_a_spreading_bite_skips_some(name):
    scene, who, _ = having(name)
    scene.add("mayor").put("school", who, "nurse").do("move mayor", "place school", rolls=[BITE])
    assert scene.asked == (2, "risk-bite")


def test_a_bite_only_wounds_the_dog():
    scene = busy().add("stunt-dog").do("move stunt-dog", "place school", rolls=[BITE])
    assert scene["stunt-dog"].wounds == 1


@each("name", ["trainer"])
def test_the_trainer_survives_one_more_wound(name):
    scene = having(name)[0]
    scene[name].wounds = 3
    assert scene.do("attack trainer", KILL, rolls=[WOUND]).alive(name)
    assert not scene.do("attack trainer", KILL, rolls=[WOUND]).alive(name)


@each("name", ["student"])
def test_the_student_has_the_abilities_of_those_beside_her_outside(name):
    scene = having(name)[0].add("builder", seat=3)
    assert not scene.can("ability student")
    scene.put("school", name, "builder").do("ability student")
    assert sum(scene.record.barricades) == 1


@each("name", ["fortune-teller"])
def test_the_fortune_teller_alone_sees_and_reorders_two_crises(name):
    scene, _, action = having(name)
    first, second = scene.record.crises.cards[:2]
    scene.do(action, "yes")
    assert scene.state.view(0).record.crises.cards[:3] == [second, first, 0]
    assert scene.state.view(1).record.crises.cards[:3] == [0, 0, 0]


@each("name", ["lawyer", "pilot"])
def test_a_peek_is_seen_by_its_player_and_not_the_rest(name):
    scene, _, action = having(name)
    scene.stack("school", "junk").do(action, *["place school"] * (name == "pilot"))
    assert "junk" in scene.state.history(0)[-1]
    assert "junk" not in " ".join(scene.state.history(2)[-2:])


@each("name", ["firefighter"])
def test_the_firefighter_may_take_an_outsider_from_the_top_four(name):
    scene, who, action = having(name)
    assert not scene.can(action)
    scene.put("school", who).stack("school", "bat", "junk", "fuel", "outsider-2", "outsider-3")
    assert scene.do(action).legal == ["pass", "item outsider-2"]
    assert "outsider-2" in scene.do("item outsider-2").hand()
    assert scene.do("move firefighter", "place library", rolls=[BLANK]).asked == (0, "turn")


def test_every_item_and_survivor_has_a_case():
    assert covered == {*NUMBER.items, *NUMBER.survivors}
    assert sorted(s.influence for s in PACK.survivors.values()) == list(range(10, 70, 2))
