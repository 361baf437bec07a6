"""Each crossroads card fires on its trigger, and each answer does what the card says."""

import pytest

from docs.figures.crossroads import firing_rate
from tests.dead_of_winter.scene import BLANK, LOCATIONS, NUMBER, Scene, both_profiles, game_of

# What yes and no change. After `/` comes the result on a roll of 6, and before it, on a 1.
CARDS = {
    "a-scent-in-the-snow": ("hand+1 noise+2", ""),
    "seed-potatoes": ("food+4 morale-1", "food-1 dice+1"),
    "one-more-christmas": ("food-2 morale+1", ""),
    "buried-treasure": ("hand+2 frostbite+1", ""),
    "homework": ("dice-1 hand+1", "noise+1"),
    "mystery-tins": ("food+3 wounds+7 / food+3", ""),
    "a-voice-on-channel-nine": ("party+1 helpless+2 zombies+2", "morale-1"),
    "the-regular": ("hand+1", ""),
    "the-old-boiler": ("hand-1 waste-7", ""),
    "the-turned-card": ("morale-1 /", ""),
    "over-the-rooftops": ("zombies-2 wounds+2 / zombies-2", ""),
    "deer-tracks": ("food+3 wounds+1 dice-1", ""),
    "a-child-at-the-fence": ("helpless+1 morale+1 zombies+3", "wounds+1"),
    "morning-drill": ("food-1 dice+2", ""),
    "an-inventory": ("food-1", ""),
    "the-jackknifed-rig": ("barricades+2 noise+2", ""),
    "the-last-dose": ("hand-1 waste+1 wounds-2", ""),
    "a-bad-batch": ("zombies-4 wounds+2 / zombies-4", ""),
    "books-for-burning": ("wounds-2 morale-1", "frostbite+1"),
    "roll-call": ("helpless+2 morale+1", "food-1"),
    "the-figures-do-not-add-up": ("food+3 morale-1", "food-1"),
    "load-bearing": ("barricades+2 wounds+1 / barricades+2", ""),
    "the-talking-cure": ("dice-2 morale+1", ""),
    "surgery-by-candlelight": ("wounds-1 zombies+2", ""),
    "the-supply-drop": ("wounds+2 / food+3", ""),
    "smoke-upstairs": ("party+1 wounds+2", "noise+1"),
    "assembly": ("barricades+3 morale-1", ""),
    "the-last-grenade": ("zombies-3", ""),
    "the-prisoner": ("party+1 hand-2 / party+1", "noise+2"),
    "a-speech": ("morale-1 / morale+1", ""),
    "thin-ice": ("frostbite+1 /", "dice-1"),
    "followed-home": ("", "zombies+3"),
    "the-evidence-locker": ("hand+1 zombies+2 / hand+1", ""),
    "the-walk-in-freezer": ("food+3 zombies+1", ""),
    "the-gym": ("party+1 helpless+2", "morale-1 /"),
    "the-falling-stacks": ("barricades+1 noise+2", ""),
    "the-sealed-ward": ("hand+2 wounds+2 / hand+2", ""),
    "the-leaking-pump": ("zombies-2 wounds+1 noise+1 / zombies-2 noise+1", ""),
    "a-familiar-face": ("dice-1 frostbite+1 / dice-1", "morale-1 /"),
    "under-the-rubbish": ("food+2 wounds+1 / food+2", "waste-2 zombies+1"),
    "strangers-at-the-gate": ("food+3 helpless+2", ""),
    "drawing-straws": ("helpless-2 morale-1 starvation-1", ""),
    "caught-at-the-stores": ("", "hand-1"),
    "the-weak-wall": ("barricades+2 frostbite+2 wounds+1", "zombies+2 /"),
    "too-good-a-lure": ("zombies-3", ""),
    "whiteout": ("still+1", "frostbite+1 /"),
    "a-hidden-bite": ("hand-1 waste+1", "wounds+8 /"),
    "a-test-shot": ("zombies-1 noise+2", ""),
    "shared-needles": ("wounds+1 / wounds-1", ""),
    "another-outcast": ("zombies+4 wounds+1", "hand+1"),
}
# The cards that revision 1 adds.
LATER_CARDS = {
    "the-night-watch": ("frostbite+1 /", "zombies+2"),
    "half-rations": ("food+2 morale-1 / food+2", ""),
    "the-generator": ("dice+1 zombies+2", ""),
    "a-birthday": ("hand-1 waste+1 / hand-1 waste+1 morale+1", ""),
    "the-burst-pipe": ("dice-1", "food-1"),
    "the-pedlar": ("hand-1 food+2", ""),
    "a-rotten-floor": ("wounds+1 / hand+1", ""),
    "the-car-alarm": ("wounds+1 /", "noise+2"),
    "a-note-on-the-door": ("food+2 morale-1 / food+2", ""),
    "the-dropped-glove": ("noise+1", "frostbite+1 /"),
    "the-crawler": ("wounds+1 /", "zombies+1"),
    "a-full-rucksack": ("hand+1 zombies+1", ""),
    "bent-nails": ("barricades+1 wounds+1 / barricades+1", ""),
    "the-tally-stick": ("", "food-1 /"),
    "sleeping-it-off": ("dice-1 wounds-1", ""),
    "smoke-on-the-hill": ("zombies+2 / zombies+2 party+1 helpless+1", ""),
    "the-stray": ("hand-1 waste+1 / hand+1 waste+1", "noise+1 /"),
    "the-bonfire": ("waste-4 zombies+2", ""),
    "the-fire-escape": ("zombies-1 noise+2", ""),
    "an-open-window": ("hand+1", ""),
    "the-cough": ("hand-1 waste+1", "wounds+2 /"),
    "a-game-of-cards": ("hand-1 / food+2", ""),
    "ice-on-the-wall": ("barricades+2 frostbite+1 / barricades+2", ""),
    "the-long-way-round": ("", ""),
    "a-locked-cabinet": ("hand+1 waste+1 noise+1", ""),
    "the-last-coffee": ("dice+1 morale-1 / dice+1", ""),
    "short-weight": ("food-1", ""),
    "a-fishing-hole": ("dice-1 / dice-1 food+2", ""),
    "the-roof-is-groaning": ("wounds+1 /", "food-2 /"),
    "a-voice-in-the-wall": ("helpless+1 hand+1", "morale-1 /"),
}
EXPOSING = {"the-regular", "followed-home", "the-walk-in-freezer", "an-open-window"}
HUNGRY = {"strangers-at-the-gate", "half-rations", "the-pedlar"}


def card_in(revision, name):
    return game_of(revision=revision).pack.crossroads[name]


def troubled(revision, name):
    """A table that meets the card's conditions, with its survivor alone in seat 0's party."""
    card = card_in(revision, name)
    who = card.survivor or "trainer"
    outside = card.trigger == "search" or card.exiled or card.place == "outside"
    place = card.place if card.place in LOCATIONS else "hospital" if outside else "colony"
    scene = Scene(revision=revision).remove("farmer", "principal").add(who, 0, place).waste(8)
    for seat in range(1, 4):
        if len(scene.party(seat)) < 2:
            scene.add("pilot", seat)
    scene.set(morale=4, helpless=2, starvation=1, dead=1 << NUMBER.survivors["farmer"])
    scene.set(rounds_left=2, unmet=1 << NUMBER.survivors["principal"])
    scene.set(food=0 if name in HUNGRY else 5)
    scene.zombies(colony=[2, 2, 2, 1, 1, 1], **dict.fromkeys(LOCATIONS, 2))
    if name == "smoke-on-the-hill":
        scene.set(rounds_left=5)
    if name == "the-generator":
        scene.zombies(colony=[0] * 6)
    scene[who].wounds = scene[scene.party(2)[0]].wounds = 1
    scene.record.seats[0].exiled = card.exiled
    return scene.give("fuel", "medicine", "pistol", "outsider-1", "food-1", "junk"), who, place


def set_off(revision, name):
    scene, who, place = troubled(revision, name)
    trigger, rolls = card_in(revision, name).trigger, []
    if trigger == "turn-start":
        scene.record.crossroads.count = 0
        scene.set(first_player=3, turns_taken=1).crossroads(name).record.crossroads.waiting = False
        return scene.do("pass")
    if trigger == "move":
        place = "hospital" if card_in(revision, name).place == "everywhere" else place
        scene.put("police-station", who)
    scene.stack(place, "fuel")
    entrance = "colony-4" if place == "colony" else place
    actions = {
        "turn-end": ["pass"],
        "any-action": ["contribute", "item pistol"],
        "move": ["item fuel", f"place {place}"],
        "search": [f"search {who}", "item fuel"],
        "kill": [f"attack {who}", *[f"entrance {entrance}"] * (place == "colony")],
        "barricade": [f"barricade {entrance}"],
        "clean": ["clean"],
        "attract": ["attract", "entrance school", "entrance colony-6", "pass"],
        "contribute": ["contribute", "item fuel"],
        "equip": ["equip", "item pistol"],
        "heal": ["item medicine", "player self"],
        "recruit": ["item outsider-1"],
    }[trigger]
    if trigger == "kill" and who != "ninja":
        rolls = [BLANK]
    return scene.crossroads(name).do(*actions, rolls=rolls)


NEW_OR_CHANGED = [
    name
    for name, card in game_of(revision=1).pack.crossroads.items()
    if card != game_of(revision=0).pack.crossroads.get(name)
]


@pytest.mark.parametrize(
    ("revision", "name"),
    [(0, name) for name in game_of(revision=0).pack.crossroads]
    + [(1, name) for name in NEW_OR_CHANGED],
)
def test_a_crossroads_card(revision, name):
    vote = card_in(revision, name).vote or revision == 1
    for answer, expected in zip(("yes", "no"), (CARDS | LATER_CARDS)[name], strict=True):
        for face, changes in zip((1, 6), expected.split("/"), strict=False):
            scene = set_off(revision, name)
            assert scene.asked == (0, "vote" if vote else "crossroads")
            scene.do(*[answer] * (3 if vote else 0))
            before, rolled = (
                scene.counts(),
                "/" in expected or (name in EXPOSING and answer == "yes"),
            )
            scene.do(answer, rolls=[face] * rolled)
            if scene.asked[1] == "discard":
                scene.do(*scene.legal)
            assert scene.since(before) == set(changes.split()), (answer, face)


def test_a_card_waits_for_its_survivor_and_its_conditions():
    assert Scene().crossroads("one-more-christmas").do("pass").asked == (1, "turn")
    assert Scene().crossroads("the-weak-wall").zombies(colony=[3, 1]).do("pass").asked[0] == 1


@pytest.mark.parametrize("rules", both_profiles)
def test_about_a_quarter_of_turns_meet_a_card(rules):
    assert 0.21 < firing_rate(game_of(rules=rules), 200) < 0.29


def test_an_exile_decides_its_own_card_where_others_are_voted_on():
    assert set_off(1, "another-outcast").asked == (0, "crossroads")


def test_a_player_who_cannot_pay_in_secret_is_asked_all_the_same():
    scene = Scene(rules="rulebook").give("outsider-1").crossroads("a-hidden-bite")
    scene.do("item outsider-1")
    assert (scene.asked, scene.legal) == ((0, "crossroads"), ["no"])
