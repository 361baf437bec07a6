import pytest

from tests.dead_of_winter.scene import (
    BITE,
    BLANK,
    FROSTBITE,
    NUMBER,
    WOUND,
    Scene,
    both_profiles,
    entrance,
)


def test_w5_one_die_and_one_for_each_survivor_with_a_newcomers_from_the_next_round():
    scene = Scene().give("outsider-1").do("item outsider-1")
    assert len(scene.party()) == 3
    assert len(scene.faces()) == 3
    assert all(scene.can(f"move {name}") for name in scene.party())
    scene.set(unmet=0).end_round()
    assert [len(scene.faces(seat)) for seat in range(4)] == [4, 3, 3, 3]


def test_w5_food_raises_a_die_by_one_up_to_six():
    scene = Scene().dice(4).set(food=5).do("feed-die", "feed-die")
    assert (scene.faces(), scene.record.food) == ([6], 3)
    assert not scene.can("feed-die")
    assert not Scene().dice(4).set(food=0).can("feed-die")


def test_w6_a_round_reveals_a_crisis_and_rolls_everyones_dice():
    scene = Scene()
    coming = scene.record.crises.cards[0]
    scene.end_round(1, 2, 3, 4, 5, 6, 1, 1, 1, 2, 2, 2)
    assert scene.record.history[1].crisis == coming
    assert [scene.faces(seat) for seat in range(4)] == [[1, 2, 3], [4, 5, 6], [1] * 3, [2] * 3]


def test_w6_a_turn_is_any_number_of_actions_and_the_player_picks_the_die():
    scene = Scene().dice(1, 3, 6).do("barricade colony-1")
    assert scene.faces() == [3, 6]
    assert scene.do("die 6", "barricade colony-1").faces() == [3]
    assert scene.do("barricade colony-1").asked == (0, "turn")


def test_w7_a_crossroads_card_fires_once_on_its_trigger_or_goes_under_the_deck():
    scene = Scene(rules="rulebook").crossroads("followed-home").put("school", "farmer")
    assert scene.do("move principal", "place library", rolls=[BLANK]).asked == (0, "turn")
    assert scene.do("move farmer", "place colony", rolls=[BLANK]).asked == (0, "crossroads")
    assert sum(scene.do("no").record.zombies) == 3
    assert scene.record.crossroads.count == 0

    scene = Scene(rules="rulebook").crossroads("followed-home")
    deck = scene.record.crossroads
    deck.count, deck.cards[1] = 2, NUMBER.crossroads["roll-call"]
    scene.do("pass")
    assert deck.cards[:2] == [NUMBER.crossroads["roll-call"], NUMBER.crossroads["followed-home"]]
    knows = [scene.state.view(seat).record.crossroads.cards[0] != 0 for seat in range(4)]
    assert knows == [True, False, False, False]


@pytest.mark.parametrize("way", ["card", "ability", "weapon"])
def test_w7_every_way_to_do_a_thing_meets_its_trigger(way):
    scene = Scene().crossroads("a-familiar-face").set(dead=1).zombies(colony=[1])
    if way == "card":
        scene.give("scissors").do("item scissors")
    elif way == "ability":
        scene.add("soldier").do("ability soldier")
    else:
        scene.equip("farmer", "pistol").do("item pistol")
    assert scene.asked == (0, "vote")


def test_w8_a_survivor_moves_once_a_turn_to_a_place_with_room_and_rolls_exposure():
    scene = Scene().put("gas-station", "nurse", "cook").do("move farmer")
    assert not scene.can("place gas-station")
    scene.do("place school", rolls=[WOUND])
    assert (scene.where("farmer"), scene["farmer"].wounds) == ("school", 1)
    assert not scene.can("move farmer")
    assert scene.can("move principal")


def test_w8_fuel_spares_the_roll():
    scene = Scene().give("fuel")
    before = list(scene.record.dice.drawn)
    scene.do("item fuel", "survivor farmer", "place school")
    assert (scene.where("farmer"), list(scene.record.dice.drawn)) == ("school", before)
    assert not scene.can("move farmer")


@pytest.mark.parametrize(
    ("faces", "tokens"), [(range(1, 7), (0, 0)), (range(7, 10), (1, 0)), ((10, 11), (0, 1))]
)
def test_w9_the_exposure_die(faces, tokens):
    for face in faces:
        farmer = Scene().do("move farmer", "place school", rolls=[face])["farmer"]
        assert (farmer.wounds, farmer.frostbite) == tokens


@pytest.mark.parametrize(("rules", "deadly"), [("wiki", 4), ("rulebook", 3)])
def test_w9_wounds_kill_and_frostbite_counts_as_one(rules, deadly):
    for had, lives in ((deadly - 2, True), (deadly - 1, False)):
        scene = Scene(rules=rules)
        scene["farmer"].wounds = had
        assert scene.do("move farmer", "place school", rolls=[FROSTBITE]).alive("farmer") == lives


def test_w9_frostbite_adds_a_wound_each_round():
    scene = Scene().do("move farmer", "place hospital", rolls=[FROSTBITE])
    assert scene.end_round().turn_of(0)["farmer"].wounds == 1
    assert scene.end_round().turn_of(0)["farmer"].wounds == 2


def bitten():
    scene = Scene().put("school", "nurse", "cook", "librarian")
    return scene.do("move farmer", "place school", rolls=[BITE])


def test_w10_a_bite_kills_and_spreads_to_the_least_influential_whose_player_decides():
    scene = bitten()
    assert not scene.alive("farmer")
    assert scene.asked == (3, "risk-bite")
    scene.do("no")
    assert (scene.alive("cook"), scene.alive("nurse"), scene.asked) == (False, True, (0, "turn"))


def test_w10_a_blank_ends_a_bite_and_anything_else_kills_and_spreads():
    assert bitten().do("yes", rolls=[BLANK]).alive("cook")
    scene = bitten().do("yes", rolls=[WOUND])
    assert (scene.alive("cook"), scene.asked) == (False, (2, "risk-bite"))
    assert scene.do("yes", "yes", rolls=[FROSTBITE, BLANK]).record.morale == 2


def test_w11_equipment_returns_to_the_hand_in_the_colony_and_to_the_deck_elsewhere():
    scene = Scene().equip("farmer", "radio").zombies(colony=[1])
    scene["farmer"].wounds = 3
    scene.do("attack farmer", rolls=[WOUND])
    assert (scene.hand(), scene.record.morale) == (["radio"], 4)
    scene = Scene().equip("farmer", "radio").do("move farmer", "place school", rolls=[BITE])
    assert scene.hand() == []
    assert "radio" in scene.items(scene.record.decks[NUMBER.places["school"]])


def test_w11_losing_the_last_survivor_costs_the_hand_and_brings_a_new_one():
    scene = Scene().remove("principal").give("junk", "fuel")
    scene.do("move farmer", "place school", rolls=[BITE])
    (newcomer,) = scene.party()
    assert (scene.hand(), scene.where(newcomer)) == ([], "colony")


@pytest.mark.parametrize(
    ("rules", "frostbite", "left"),
    [("wiki", "no", (0, 1)), ("wiki", "yes", (2, 0)), ("rulebook", "no", (1, 1))],
)
def test_w12_medicine_heals_wounds_or_frostbite(rules, frostbite, left):
    scene = Scene(rules=rules).add("trainer").give("medicine")
    trainer = scene["trainer"]
    trainer.wounds, trainer.frostbite = 2, 1
    scene.do("item medicine", frostbite)
    assert (trainer.wounds, trainer.frostbite) == left


def test_w12_medicine_reaches_only_those_beside_an_own_survivor():
    scene = Scene().give("medicine").put("school", "nurse")
    scene["nurse"].wounds = 1
    assert not scene.can("item medicine")
    assert scene.put("school", "farmer").do("item medicine")["nurse"].wounds == 0


def test_w13_an_attack_takes_a_high_enough_die_kills_and_rolls_exposure():
    scene = Scene().zombies(colony=[0, 2], school=1).dice(2, 3)
    assert not scene.can("attack principal")
    scene.do("attack farmer", rolls=[WOUND])
    assert (scene.record.zombies[1], scene.faces(), scene["farmer"].wounds) == (1, [2], 1)
    assert not scene.can("attack farmer")


@pytest.mark.parametrize(
    ("rules", "rolls", "hit"),
    [("wiki", [], True), ("rulebook", [3], True), ("rulebook", [4], False)],
)
def test_w13_an_assault_wounds_and_steals(rules, rolls, hit):
    scene = Scene(rules=rules).give("fuel", seat=2).put("school", "farmer", "nurse")
    scene.do("assault", "survivor farmer", rolls=rolls)
    assert (scene["nurse"].wounds, scene.hand(), len(scene.faces())) == (hit, ["fuel"] * hit, 2)


def test_w14_a_search_sees_one_more_card_for_each_noise_and_the_rest_go_under():
    scene = Scene(rules="rulebook").put("library", "farmer").dice(2, 3)
    scene.stack("library", "lamp", "fuel", "cookbook")
    deck = scene.record.decks[NUMBER.places["library"]]
    assert not scene.can("search principal")
    assert scene.do("search farmer").legal == ["noise", "item lamp"]
    scene.do("noise", "noise", "item fuel")
    assert (scene.hand(), scene.faces(), sum(scene.record.noise)) == (["fuel"], [2], 2)
    assert scene.items(deck)[-2:] == ["lamp", "cookbook"]
    assert not scene.can("search farmer")


def test_w14_noise_stops_at_four_tokens():
    scene = Scene(rules="rulebook").put("library", "farmer").do("search farmer", *["noise"] * 4)
    assert not scene.can("noise")


def test_w15_an_outsider_brings_helpless_survivors_but_nobody_joins_a_full_colony():
    scene = Scene(rules="rulebook").give("outsider-3").do("item outsider-3")
    assert (len(scene.party()), scene.record.helpless, scene.record.waste_count) == (3, 2, 0)
    assert Scene().set(helpless=14).give("outsider-3").do("item outsider-3").record.helpless == 15
    assert not Scene().set(helpless=16).give("outsider-1").can("item outsider-1")


def test_w16_any_die_builds_on_an_empty_space_where_the_player_has_a_survivor():
    scene = Scene().dice(1).zombies(colony=[3])
    assert not scene.can("barricade colony-1")
    assert not scene.can("barricade school")
    assert scene.do("barricade colony-2").record.barricades[1] == 1


def test_w16_cleaning_takes_three_cards_and_a_survivor_in_the_colony():
    assert Scene().dice(1).waste(5).do("clean").record.waste_count == 2
    assert not Scene().waste(5).put("school", "farmer", "principal").can("clean")


def test_w16_attracting_moves_up_to_two_zombies():
    scene = Scene().put("school", "farmer", "principal").zombies(library=3).dice(1, 1)
    zombies = scene.record.zombies
    scene.do("attract", "entrance library")
    assert (zombies[entrance("library")], zombies[entrance("school")]) == (1, 2)
    scene.zombies(library=3).do("attract", "pass")
    assert (zombies[entrance("library")], zombies[entrance("school")]) == (2, 3)


@pytest.mark.parametrize("rules", both_profiles)
def test_w16_attracted_zombies_overrun_only_in_the_wiki_rules(rules):
    scene = Scene(rules=rules).put("school", "farmer", "principal").zombies(school=4, library=1)
    if rules == "wiki":
        assert not scene.do("attract").alive("farmer")
    else:
        assert not scene.can("attract")


def test_w17_a_played_card_goes_to_the_waste_or_is_equipped():
    scene = Scene().give("food-2", "pistol").do("item food-2", "equip", "survivor principal")
    assert (scene.record.food, scene.record.waste_count, scene.hand()) == (22, 1, [])
    assert scene.record.gear[0].bearer == NUMBER.survivors["principal"]


def test_w18_everyone_sees_how_many_cards_were_given_and_never_which():
    good, bad = Scene().contribute("fuel", "fuel"), Scene().contribute("fuel", "medicine")
    field = good.game.observation_fields["seats[3].giving"]
    assert good.state.observation(1)[field.slice] * field.high == 2
    for seat in (1, 2, 3):
        assert good.state.history(seat) == bad.state.history(seat)
        assert bytes(good.state.view(seat).record) == bytes(bad.state.view(seat).record)


def test_w19_equipment_is_handed_off_in_one_place_once_a_turn():
    scene = Scene().equip("farmer", "pistol").put("school", "farmer")
    assert not scene.can("hand-off")
    scene.put("school", "principal").do("hand-off")
    assert scene.record.gear[0].bearer == NUMBER.survivors["principal"]
    assert not scene.can("hand-off")
    scene = Scene().equip("farmer", "pistol").do("hand-off", "survivor nurse")
    assert scene.record.gear[0].bearer == NUMBER.survivors["nurse"]


@pytest.mark.parametrize(
    ("rules", "hand", "food"), [("wiki", ["food-2"], 20), ("rulebook", [], 22)]
)
def test_w19_a_requested_card_is_given_or_refused(rules, hand, food):
    scene = Scene(rules=rules).give("food-2", "junk", seat=2).do("request food")
    assert scene.asked == (2, "give")
    assert (scene.do("item food-2").hand(), scene.record.food) == (hand, food)
    assert not scene.do("request tool", "pass").can("request fuel")
    assert scene.hand(2) == ["junk"]


def test_claims_are_public_and_bind_nobody():
    scene = Scene().contribute("medicine").do("claim 3", "suspect +2")
    assert scene.record.history[0].claimed[0] == 3
    assert not scene.can("claim 1")
    assert all(scene.state.history(seat)[-2:] == scene.state.history(0)[-2:] for seat in range(4))
    assert scene.end_round().record.history[0].failed
    assert not any(name.startswith(("claim", "suspect")) for name in Scene(talk=False).legal)
