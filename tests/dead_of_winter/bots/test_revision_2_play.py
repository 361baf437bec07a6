"""How the bots meet the questions and the rules that revision 2 adds."""

import numpy as np
import pytest

from tests.dead_of_winter.bots.tables import plays, spoiled_crisis, table
from tests.dead_of_winter.scene import game_of
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch
from turncoat.dead_of_winter.state import Ending

thinking_bots = pytest.mark.parametrize("bot", ["expert", "veteran"])


@thinking_bots
def test_before_a_vote_it_says_what_it_gave_and_names_the_saboteur(bot):
    scene = spoiled_crisis({0: ["medicine"] * 3}).crisis("cold-stoves").contribute("fuel")
    scene.do("call-vote", "player +1", "pass", "pass", "pass")
    assert scene.asked == (3, "speak")
    assert plays(bot, scene, lambda scene: scene.asked[1] == "vote") == ["claim 1", "suspect +1"]


@pytest.mark.parametrize("bot", ["greedy", "expert", "veteran"])
def test_with_nothing_to_tell_it_keeps_silent(bot):
    scene = table().do("call-vote", "player +1")
    assert plays(bot, scene, lambda scene: scene.asked[1] == "vote") == ["pass"] * 4


@thinking_bots
@pytest.mark.parametrize(("more", "answer"), [([], "pass"), (["rifle"], "item pistol")])
def test_it_hands_over_a_spare_weapon_and_keeps_its_only_one(bot, more, answer):
    scene = table().equip("nurse", "pistol", *more).do("hand-off", *["item pistol"] * len(more))
    scene.do("survivor farmer")
    assert plays(bot, scene, lambda scene: scene.asked[1] == "turn") == [answer]


@thinking_bots
def test_a_betrayer_who_can_carry_a_second_wrong_exile_does_so_to_win(bot):
    batch = Batch(game_of(players=3, betrayer="always", objective="random"), 150)
    batch.reset(np.arange(batch.size))
    play_out(batch, baseline(batch.game, bot))
    summaries = batch.summaries()
    framed = (summaries["outcome"] == Ending.TWO_EXILES) & (summaries["wrong_exiles"] == 2)
    assert framed.sum() >= 10
    assert summaries["traitor_won"][framed].all()
