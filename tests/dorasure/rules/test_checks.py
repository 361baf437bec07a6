import numpy as np
import pytest
from scipy import stats

from tests.dorasure.scene import Scene
from turncoat.compiler.language import entry, local
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, i64
from turncoat.core.dice import script
from turncoat.core.events import Log
from turncoat.dorasure import odds
from turncoat.dorasure.rules.checks import roll_extra_dice, roll_first_dice, total_of
from turncoat.dorasure.state import Roll, State, Step


@entry
def roll_checks(state: State, log: Log, count: int, totals: Array[i64]) -> None:
    for number in range(len(totals)):
        dice = local(Roll)
        roll_first_dice(state, log, 0, count, dice)
        roll_extra_dice(state, log, 0, dice)
        totals[number] = total_of(dice)


def total(count, *faces):
    state, totals = State(), np.zeros(1, np.int64)
    script(state.dice, *faces)
    call(roll_checks, state, Log(), count, totals)
    assert state.dice.scripted == sum(state.dice.drawn) == 0
    return totals[0]


def test_d4_high_faces_add_one_and_ones_take_one():
    assert [total(1, face) for face in range(1, 6)] == [-1, 0, 0, 1, 1]
    assert total(4, 1, 1, 1, 5) == -2


def test_d5_each_six_forces_an_extra_die():
    assert total(3, 4, 5, 6, 1) == 2
    assert [total(1, 6, face) for face in range(1, 6)] == [0, 2, 2, 2, 2]
    assert total(2, 6, 6, 2, 3) == 4
    assert total(1, *[6] * 20, 2) == 21


def test_d6_move_dice_and_table_dice_add_no_extra_dice():
    scene = Scene("gladiator", "hunter").turn(6, 3, 3)
    assert list(scene.record.move_dice) == [6, 3, 3, 0, 0, 0]
    scene.start(Step.DRAGON_ACTION, 6, 6, 6)
    assert scene.hunter.resource == 0


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        (1, (0.1667, 0.1343, 0.0224, 0.0006)),
        (3, (0.1281, 0.4622, 0.2499, 0.0382)),
        (6, (0.0801, 0.6994, 0.5392, 0.2346)),
    ],
)
def test_the_table_of_odds_is_exact(dice, expected):
    found = [1 - odds.at_least(dice, 0), *(odds.at_least(dice, least) for least in (2, 3, 5))]
    assert found == pytest.approx(expected, abs=5e-5)
    assert odds.CHECK[dice] @ odds.TOTALS == pytest.approx(dice * 7 / 15)


@pytest.mark.parametrize("dice", [1, 3, 6, 12])
def test_rolled_totals_follow_the_exact_distribution(dice):
    state, totals = State(), np.zeros(200_000, np.int64)
    state.dice.seed = dice
    call(roll_checks, state, Log(), dice, totals)
    seen = np.bincount(totals - odds.LOWEST, minlength=len(odds.TOTALS))
    expected = odds.CHECK[dice] * len(totals)
    often = expected > 20
    pooled = [[*counts[often], counts[~often].sum()] for counts in (seen, expected)]
    assert stats.chisquare(*pooled).pvalue > 1e-3
