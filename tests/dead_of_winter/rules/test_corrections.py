"""Each rule that revision 1 corrects. Every test asserts the corrected rule, and is also run on
revision 0, where it must fail."""

from tests.dead_of_winter.scene import (
    BLANK,
    LOCATIONS,
    NUMBER,
    WOUND,
    card,
    corrected,
    entrance,
)
from turncoat.dead_of_winter.state import Ending


@corrected("wiki")
def test_w16_an_attracted_zombie_takes_an_entrance_with_room_while_there_is_one(make):
    scene = make().zombies(colony=[3, 2, 3, 3, 2, 2], school=4).barricades(colony=[0, 1])
    assert scene.do("attract").legal == ["entrance colony-5", "entrance colony-6"]
    scene.do("entrance colony-5", "entrance school")
    assert (scene.record.zombies[:6], scene.record.deaths) == ([3, 2, 3, 3, 3, 3], 0)
    scene.do("attract", "entrance school")
    assert (scene.record.zombies[1], scene.record.barricades[1], scene.record.deaths) == (3, 0, 0)
    scene.zombies(school=1).do("attract")
    assert (scene.alive("farmer"), scene.record.morale) == (False, 4)


@corrected("wiki")
def test_w28_the_first_zombie_meets_a_barricade_and_the_second_may_stand_there(make):
    scene = make().barricades(colony=[1], library=1).put("library", "farmer", "principal")
    record, library = scene.end_round().record, entrance("library")
    assert (record.zombies[0], record.barricades[0]) == (0, 0)
    assert (record.zombies[library], record.barricades[library]) == (1, 0)


@corrected("wiki")
def test_w14_each_search_may_place_one_noise_token(make):
    scene = make().stack("library", "lamp", "fuel", "cookbook", "junk").put("library", "farmer")
    assert scene.do("search farmer", "noise").legal == ["item fuel", "item lamp"]
    scene.do("item fuel", "search farmer", "noise", "item junk")
    assert (scene.hand(), sum(scene.record.noise)) == (["fuel", "junk"], 2)


@corrected("wiki")
def test_w7_the_next_player_holds_the_crossroads_card(make):
    scene = make().crossroads("roll-call")
    scene.record.crossroads.waiting, scene.record.crossroads.seen_by[0] = False, 0
    scene.do("pass")
    knows = [scene.state.view(seat).record.crossroads.cards[0] != 0 for seat in range(4)]
    assert knows == [False, False, True, False]


@corrected("wiki")
def test_w7_everyone_votes_on_every_crossroads_card(make):
    scene = make().crossroads("followed-home").put("school", "farmer")
    scene.do("move farmer", "place colony", rolls=[BLANK])
    for seat, vote in enumerate(("yes", "no", "no", "no")):
        assert scene.asked == (seat, "vote")
        scene.do(vote)
    assert sum(scene.record.zombies) == 3


@corrected("wiki")
def test_w7_a_vote_cannot_spend_a_card_that_the_player_does_not_hold(make):
    scene = make().give("outsider-1").crossroads("a-hidden-bite").do("item outsider-1")
    scene.do(*["yes"] * 4, rolls=[1])
    assert "Player 0 does not hold what that needs." in scene.state.history(2)
    assert scene["farmer"].wounds == 1


@corrected("wiki")
def test_w15_an_outsider_brings_one_helpless_survivor(make):
    for item in ("outsider-1", "outsider-2", "outsider-3"):
        scene = make().give(item).do(f"item {item}")
        assert (len(scene.party()), scene.record.helpless) == (3, 1)


@corrected("rulebook")
def test_w20_an_exiled_betrayer_keeps_its_objective_hidden_and_draws_an_exiles(make):
    scene = make()
    secrets = scene.record.seats[1].secrets
    secrets.betrayer, secrets.objective = True, NUMBER.betrayal["the-larder"]
    seen = scene.exile(1).state.view(0).record.seats[1].secrets
    assert secrets.exile_objective in NUMBER.exile.values()
    assert (seen.betrayer, seen.objective, seen.exile_objective) == (True, 0, 0)
    assert not any("shows their objective" in line for line in scene.state.history(0))


@corrected("rulebook")
def test_w20_an_exile_may_call_a_vote_but_casts_none(make):
    scene = make().exile(1).turn_of(1).accuse(2)
    assert [scene.state.seat, scene.do("no").state.seat, scene.do("no").state.seat] == [2, 3, 0]
    assert scene.do("no").asked == (1, "turn")


@corrected("rulebook")
def test_w20_an_exiled_first_player_still_breaks_ties(make):
    scene = make(players=5).turn_of(1).exile(0).turn_of(2).accuse(3)
    assert scene.do("yes", "yes", "no", "no").asked == (0, "break-tie")


@corrected("rulebook")
def test_w21_an_exile_may_spend_a_food_card_on_a_die(make):
    scene = make().exile(1).turn_of(1).give("junk", seat=1).dice(2, seat=1)
    assert not scene.can("feed-die")
    assert scene.give("food-3", seat=1).do("feed-die").legal == ["item food-3"]
    scene.do("item food-3")
    assert (scene.faces(1), scene.hand(1)) == ([3], ["junk"])
    assert (scene.record.food, scene.record.waste_count) == (20, 0)


@corrected("rulebook")
def test_w20_with_no_room_outside_an_exiles_survivor_swaps_with_a_members(make):
    narrow = {"locations": {name: {"survivor_spaces": 1} for name in LOCATIONS}}
    scene = make(content=narrow).remove("librarian")
    outside = ("farmer", "principal", "janitor", "nurse", "cook", "builder")
    for place, name in zip(LOCATIONS, outside, strict=True):
        scene.put(place, name)
    scene.accuse(1).do(*["yes"] * 4)
    assert scene.state.seat == 1
    assert "Who returns to the colony" in scene.state.text(1)
    scene.do("survivor nurse", rolls=[WOUND])
    assert (scene.where("nurse"), scene["nurse"].wounds) == ("colony", 0)
    assert (scene.where("dispatcher"), scene["dispatcher"].wounds) == ("library", 1)


@corrected("rulebook")
def test_w18_an_equipped_card_may_go_on_the_crisis_in_plain_view(make):
    scene = make().equip("farmer", "radio", "pistol").equip("principal", "pistol").give("fuel")
    assert scene.do("contribute").legal == ["item fuel", "item pistol", "item radio"]
    scene.do("item pistol", "survivor principal", "contribute", "item radio")
    assert scene.record.gear[0].bearer == NUMBER.survivors["farmer"]
    assert (scene.record.gear_count, scene.hand()) == (1, ["fuel"])
    assert "Player 0 takes radio" in scene.state.history(2)[-1]
    record = scene.turn_of(1).contribute("fuel").end_round().record
    assert (record.history[0].help, record.history[0].harm) == (2, 1)
    assert [player.conduct.blame > 0 for player in record.seats[:2]] == [True, False]


@corrected("rulebook")
def test_w18_an_equipped_card_stays_on_the_crisis_in_every_resample(make):
    scene = make()
    for player, dealt in zip(scene.record.seats, scene.game.new(0).record.seats, strict=True):
        player.hand = dealt.hand
    police = scene.record.decks[NUMBER.places["police-station"]]
    police.cards[:20] = [*(c for c in police.cards[:20] if c != card("radio")), 0]
    police.count -= 1
    scene.equip("farmer", "radio").do("contribute", "item radio", "contribute")
    scene.do(scene.legal[0])
    for seed in range(20):
        player = scene.state.resample(2, seed).record.seats[0]
        assert (player.given.count, player.hand.count) == (2, 4)
        assert "radio" in scene.items(player.given)


@corrected("rulebook")
def test_w16_attracted_zombies_come_from_one_place(make):
    scene = make().put("school", "farmer", "principal").zombies(library=2, hospital=2)
    assert scene.do("attract", "entrance library").legal == ["pass", "entrance library"]


@corrected("rulebook")
def test_w19_a_hand_off_to_another_player_needs_consent(make):
    for answer, bearer in (("item radio", "nurse"), ("pass", "farmer")):
        scene = make().equip("farmer", "radio").do("hand-off", "survivor nurse")
        assert (scene.state.seat, scene.legal) == (2, ["pass", "item radio"])
        assert scene.do(answer).record.gear[0].bearer == NUMBER.survivors[bearer]
        assert (scene.asked, scene.can("hand-off")) == ((0, "turn"), False)
    own = make().equip("farmer", "radio").do("hand-off", "player self")
    assert own.record.gear[0].bearer == NUMBER.survivors["principal"]


@corrected("rulebook")
def test_w4_the_most_influential_leader_starts_and_a_first_pick_leads(make):
    game = make().game
    for seed in range(8):
        state, leaders = game.new(seed), []
        for seat in range(4):
            leaders.append(state.record.seats[seat].secrets.offered[0])
            for slot in (0, 3):
                state.step(game.action_names.index(f"survivor {slot}"))
        assert state.record.first_player == leaders.index(max(leaders))


@corrected("rulebook")
def test_w30_morale_is_checked_after_each_batch_of_zombies(make):
    scene = make().put("library", "nurse").zombies(colony=[3, 3, 3], library=3)
    scene.set(morale=1).contribute(*["fuel"] * 4).give("junk", seat=1).remove("librarian")
    scene.end_round()
    assert (scene.record.ending, scene.record.deaths) == (Ending.MORALE_LOST, 3)
    assert scene.alive("nurse"), "the locations' batch never comes"
    assert (scene.hand(1), len(scene.party(1))) == ([], 1), "a last survivor is still replaced"


@corrected("rulebook")
def test_w22_a_knife_lets_any_die_pay_for_a_pistols_attack(make):
    def armed(*faces):
        return make().equip("principal", "knife", "pistol").zombies(colony=[3]).dice(*faces)

    scene = armed(1, 1).do("item pistol")
    assert (scene.record.zombies[0], scene.faces(), scene["principal"].wounds) == (2, [1], 0)
    assert not scene.can("item knife")
    scene = armed(1, 5).do("die 5", "item pistol")
    assert (scene.faces(), scene.can("item knife")) == ([1], True)
