"""Each objective is met by a position that its published card describes, and by nothing less."""

import pytest

from tests.dead_of_winter.scene import BLANK, NUMBER, PACK, Scene, game_of
from turncoat.dead_of_winter.rules.goals import has_won, main_objective_met
from turncoat.dead_of_winter.state import Ending
from turncoat.dead_of_winter.vocabulary import Symbol

ITEMS = {"food": "food-1", "weapon": "pistol", "education": "cookbook", "tool": "junk"}
RECRUITS = ["trainer", "mayor", "ninja"]


def arrange(scene, word, count):
    """Put `count` of something on the table, for seat 0 where it is a player's."""
    record = scene.record
    what, _, detail = word.partition(":")
    if what == "hand":
        scene.give(*[ITEMS.get(detail, detail)] * count)
    elif what == "gear":
        scene.equip("principal", *[ITEMS.get(detail, detail)] * count)
    elif what == "kitted":
        [scene.equip(name, "radio") for name in scene.party()[:count]]
    elif what == "armed":
        [scene.equip(scene.party(seat)[0], "pistol") for seat in range(count)]
    elif what == "given":
        record.donated[Symbol[detail.upper()]] = count
    elif what == "walls":
        for number in range(count):
            record.barricades[{"": number % 6, "each": 6 + number % 6, "one": 6}[detail]] += 1
    elif what == "pairs":
        record.barricades[6 : 6 + count] = [2] * count
    elif what == "cleared":
        record.zombies[6:12] = [3 - (count + 5 - place) // 6 for place in range(6)]
    elif what == "emptied":
        for deck in record.decks[1 : 1 + count]:
            deck.count = 0
    elif what == "recruits":
        [scene.add(name) for name in RECRUITS[:count]]
    elif what == "kept":
        scene.remove(*scene.party()[: 2 - count])
    elif what == "lost":
        scene.remove(*["farmer"] * count)
    elif what == "wounds":
        scene["principal"].wounds = count
    elif what == "healed":
        scene["principal"].wounds = 1 - count
    elif what == "hurt":
        for name in (scene.party(1) + scene.party(2))[:count]:
            scene[name].wounds = 1
    elif what == "dead":
        record.dead = (1 << count) - 1 << 30
    elif what == "shed":
        scene.give(*["fuel"] * (1 - count))
    elif what == "caught":
        record.seats[1].secrets.betrayer, record.seats[1].exiled = True, count == 1
    elif what == "last":
        record.rounds_left = 2 - count
    else:
        setattr(record, what, count)


def check(make, needs, met):
    """`met` holds with all of the needs, and not with one fewer of any."""
    parts = [(part.split()[1], int(part.split()[0])) for part in needs.split(", ") if part]
    for lacking in (None, *range(len(parts))):
        scene = make()
        for index, (word, count) in enumerate(parts):
            arrange(scene, word, count - (index == lacking))
        assert met(scene) == (lacking is None), lacking


STOCK = "6 walls, 2 given:medicine, 2 given:tool, 2 given:fuel"
# Morale, rounds, colony zombies, zombies at each location and the helpless, then the needs.
MAIN = {
    "we-need-more-samples": ("6 6 0 1 0", "12 samples", "6 5 0 3 0", "16 samples"),
    "find-a-cure": ("5 6 0 0 0", "8 given:medicine", "5 6 12 2 0", "12 given:medicine"),
    "weeks-of-darkness": ("7 8 0 1 4", "1 last", "6 10 0 3 4", "1 last, 6 food"),
    "too-many-mouths": ("7 5 6 0 7", "1 last", "7 6 12 0 9", "1 last"),
    "kill-them": ("7 7 0 3 0", "15 cleared", "5 5 12 3 0", "17 cleared, 6 walls:each"),
    "home-sweet-home": (
        *("6 6 12 1 0", "10 walls, 6 walls:each"),
        *("5 5 18 2 0", "14 walls, 6 walls:each"),
    ),
    "raiding-party": ("5 6 2 2 0", "2 emptied", "5 6 12 3 0", "3 emptied"),
    "leave-it-all-behind": (
        *("6 5 12 2 0", "4 armed, 8 given:food"),
        *("5 5 12 3 0", "4 armed, 12 given:food"),
    ),
    "stockpile": ("6 6 18 0 0", f"8 food, {STOCK}", "5 8 18 0 0", f"12 food, {STOCK}"),
    "winter-has-come": ("8 8 10 1 0", "1 last", "7 10 12 2 0", "1 last"),
}
LOYAL = {
    "fuel-reserve": "3 hand:fuel",
    "well-read": "2 hand:education",
    "full-pantry": "3 hand:starting-food",
    "first-aid": "2 hand:medicine",
    "pharmacy": "3 hand:medicine",
    "full-pockets": "4 hand:tool",
    "ready-for-anything": "1 hand:weapon, 1 hand:food, 1 hand:fuel, 1 hand:medicine",
    "road-trip": "2 hand:fuel, 1 hand:food, 1 hand:weapon",
    "workshop": "1 hand:weapon, 2 hand:tool",
    "only-medicine": "1 hand:medicine, 1 shed",
    "richest": "1 hand:tool",
    "scholar": "2 gear:education",
    "armed-twice": "2 gear:weapon",
    "all-kitted-out": "2 kitted",
    "strong-walls": "4 walls",
    "warm-walls": "4 walls, 1 hand:fuel",
    "unscathed": "1 healed",
    "scarred": "2 wounds",
    "biggest-following": "1 recruits",
    "alone": "1 lost",
    "shelter": "2 helpless",
    "a-real-town": "4 helpless",
    "fewer-mouths": "3 dead",
    "clean-house": "1 caught",
}
LONER = "1 lost, 1 gear:weapon, 1 hand:food, 1 hand:fuel, 1 hand:medicine"
BETRAYAL = {
    "the-larder": "6 hand:food",
    "the-getaway": "1 gear:weapon, 2 hand:fuel, 2 hand:food",
    "the-bunker": "4 walls:one, 1 gear:weapon, 2 hand:fuel",
    "the-drifter": f"{LONER}, 1 hand:tool",
    "the-dealer": "2 gear:weapon, 3 hand:medicine",
    "the-arsenal": "4 gear:weapon",
    "the-cult": "2 recruits",
    "the-cull": "5 dead, 2 kept",
    "the-new-camp": "2 kept, 2 hand:medicine, 2 hand:tool",
    "the-hermit": LONER,
}
# A loyal exile's goal, then an exiled betrayer's. `main` says that it needs the main objective.
EXILE = {
    "bearing-gifts": ("main 4 hand:medicine", "10 hand:tool"),
    "no-grudge": ("main ", "1 hand:fuel, 1 hand:food, 1 hand:medicine, 1 hand:tool"),
    "rival-camp": ("main 1 recruits", "1 emptied"),
    "outposts": ("3 pairs", "1 gear:weapon"),
    "keeping-warm": ("main 4 hand:fuel", "4 hurt"),
    "safe-and-sound": ("1 recruits, 1 healed", "1 healed, 5 walls"),
    "field-clinic": ("4 hand:medicine", "3 gear:education"),
    "peace-offering": ("main 5 hand:food", "main "),
    "bitterness": ("5 dead", "4 dead"),
    "tinker": ("main 4 hand:tool", "3 hand:tool"),
}


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("name", PACK.objectives)
def test_a_main_objective(name, hard):
    options = {"objective": name, "mode": "cooperative" if hard else "standard"}
    start, needs = MAIN[name][2 * hard : 2 * hard + 2]
    record = game_of(**options).new(0).record
    found = [record.morale, record.rounds_left, sum(record.zombies[:6]), record.zombies[6]]
    assert [*found, Scene(**options).record.helpless] == [int(n) for n in start.split()]
    check(lambda: Scene(**options), needs, lambda s: main_objective_met(s.record, s.game.content))


def test_a_kill_is_a_sample_on_four_or_more():
    scene = Scene(objective="we-need-more-samples").zombies(colony=[2])
    assert scene.do("attack farmer", rolls=[3, BLANK]).record.samples == 0
    assert scene.do("attack farmer", rolls=[4, BLANK]).record.samples == 1


def test_starting_cards_cannot_be_given_to_an_objective():
    assert not Scene().give("starting-medicine").can("donate")


def test_winter_takes_a_fuel_card_each_round():
    def asked():
        return Scene(objective="winter-has-come").give("starting-fuel", seat=2).end_round()

    assert asked().do("item starting-fuel").record.round == 2
    assert asked().do("pass").record.ending == Ending.NO_FUEL


def test_a_small_raiding_party_needs_two_empty_decks():
    scene = Scene(objective="raiding-party", players=3, mode="cooperative")
    arrange(scene, "emptied", 2)
    assert main_objective_met(scene.record, scene.game.content)


def ended(**secrets):
    scene = Scene(rules="rulebook").set(done=True)
    for name, value in secrets.items():
        setattr(scene.record.seats[0].secrets, name, value)
    return scene


def wins_if(**end):
    return lambda scene: has_won(scene.set(**end).record, scene.game.content, 0)


SUCCESS = {"ending": Ending.OBJECTIVE_MET, "morale": 3}
COLLAPSE = {"ending": Ending.MORALE_LOST, "morale": 0}


@pytest.mark.parametrize("name", PACK.loyal)
def test_a_loyal_objective(name):
    def met(scene):
        assert not wins_if(**COLLAPSE)(scene)
        return wins_if(**SUCCESS)(scene)

    check(lambda: ended(objective=NUMBER.loyal[name]), LOYAL[name], met)


@pytest.mark.parametrize("name", PACK.betrayal)
def test_a_betrayal_objective(name):
    def met(scene):
        assert not wins_if(ending=Ending.OUT_OF_TIME, morale=1)(scene)
        return wins_if(**COLLAPSE)(scene)

    check(lambda: ended(objective=NUMBER.betrayal[name], betrayer=True), BETRAYAL[name], met)


def test_starting_cards_do_not_count_for_a_betrayer():
    scene = ended(objective=NUMBER.betrayal["the-larder"], betrayer=True)
    assert not wins_if(**COLLAPSE)(scene.give("starting-food", *["food-1"] * 5))


@pytest.mark.parametrize("betrayer", [False, True])
@pytest.mark.parametrize("name", PACK.exile)
def test_an_exile_objective(name, betrayer):
    needs = EXILE[name][betrayer]

    def make():
        scene = ended(exile_objective=NUMBER.exile[name], betrayer=betrayer)
        scene.record.seats[0].secrets.objective = NUMBER.betrayal["the-cult"] if betrayer else 1
        return scene.add("soldier").add("doctor") if betrayer else scene

    def met(scene):
        won = wins_if(**SUCCESS)(scene)
        assert wins_if(**COLLAPSE)(scene) == (won and not needs.startswith("main"))
        return won

    check(make, needs.removeprefix("main "), met)
