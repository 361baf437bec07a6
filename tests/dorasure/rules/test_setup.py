from collections import Counter

import numpy as np
import pytest
from scipy import stats

import turncoat
from tests.dorasure.scene import Scene
from turncoat.core.batch import Batch
from turncoat.dorasure.events import Happened
from turncoat.dorasure.state import Reward, Tile
from turncoat.errors import InputError

ORDER = ["ninja", "hunter", "gladiator", "prince", "paladin"]


def test_d1_heroes_start_in_the_town_as_their_sheets_say():
    game = turncoat.Game("dorasure", heroes=ORDER)
    record = next(s.record for s in map(game.new, range(50)) if 6 not in s.record.move_dice)
    assert [(h.life, h.resource, h.gold) for h in record.heroes] == [
        (4, 1, 0),
        (4, 3, 0),
        (7, 0, 0),
        (4, 0, 1),
        (6, 2, 0),
    ]
    assert {(hero.place, hero.xp) for hero in record.heroes} == {(game.content.map.town, 0)}
    assert (record.gauge, record.dragon_damage) == (0, 0)


def test_d2_five_different_quests_cover_the_five_rewards_and_the_farthest_is_face_up():
    game = turncoat.Game("dorasure")
    for seed in range(20):
        sites = game.new(seed).record.sites
        assert len({site.quest for site in sites}) == 5
        assert Counter(site.reward for site in sites) == {r: 1 + (r == Reward.LAIR) for r in Reward}
        assert [site.tile for site in sites] == [Tile.FACE_DOWN] * 4 + [Tile.FACE_UP]


def test_d2_tiles_and_heroes_are_really_shuffled():
    batch = Batch(turncoat.Game("dorasure", players=5), 7000)
    batch.reset(np.arange(7000))
    sites, heroes = batch.states["sites"], batch.states["heroes"]
    for place in range(5):
        assert stats.chisquare(np.bincount(sites["quest"][:, place], minlength=7)).pvalue > 1e-4
        assert stats.chisquare(np.bincount(heroes["sheet"][:, place], minlength=5)).pvalue > 1e-4
        rewards = np.bincount(sites["reward"][:, place])
        assert stats.chisquare(rewards, [2800, 1400, 1400, 1400]).pvalue > 1e-4


@pytest.mark.parametrize("first", range(4))
def test_d3_the_first_hero_in_the_order_starts(first):
    party = ORDER[first:][::-1]
    events = turncoat.Game("dorasure", heroes=party).new(0).events()
    assert next(e.seat for e in events if e.kind == Happened.TURN_BEGAN) == len(party) - 1


def test_d3_play_goes_round_in_seat_order():
    scene = Scene("prince", "ninja", "hunter").turn(3, 3, 3, 3, seat=1)
    assert [scene.do("G1").asked for _ in range(3)] == [(2, "move"), (0, "move"), (1, "move")]


def test_heroes_set_the_number_of_players():
    game = turncoat.Game("dorasure", heroes=[" Paladin", "NINJA", "prince"])
    assert game.options == {
        "players": 3,
        "heroes": ["paladin", "ninja", "prince"],
        "difficulty": "normal",
        "rules": "article",
    }
    assert turncoat.Game("dorasure", heroes="paladin, ninja, prince").options == game.options


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "players"),
        ({"players": 6}, "players"),
        ({"heroes": ["ninja"]}, "2 to 5 heroes, not 1"),
        ({"heroes": ["ninja", "hunter"], "players": 3}, "names 2 heroes but players is 3"),
        ({"heroes": ["ninja", "Ninja"]}, "'ninja' twice"),
        ({"heroes": ["ninja", "palladin"]}, "did you mean 'paladin'"),
        ({"difficulty": "hard"}, "'normal' or 'easy'"),
    ],
)
def test_a_bad_option_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        turncoat.Game("dorasure", **options)
