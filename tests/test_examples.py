from tests.examples import EXAMPLES, run_example
from turncoat import Game
from turncoat.agents.baselines import baseline
from turncoat.cli import main
from turncoat.evaluation import evaluate


def test_stock_maskable_ppo_trains_a_model_that_eval_takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example("maskable_ppo.py")
    assert main(["eval", "dorasure", "sb3:dorasure.zip", "--games", "50"]) == 0


def test_the_pettingzoo_loop_pays_every_agent(capsys):
    run_example("pettingzoo_loop.py")
    agents = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert sorted(agents) == ["player_0", "player_1", "player_2"]


def test_the_custom_bot_plays_without_a_forfeit():
    results = evaluate("dorasure", f"{EXAMPLES / 'custom_bot.py'}:Cautious", games=30)
    assert (results.results[0].games, results.forfeited_games) == (30, 0)


def test_the_custom_cards_come_into_play():
    assert main(["content", "check", str(EXAMPLES / "custom_card.toml")]) == 0
    game = Game("dead-of-winter", EXAMPLES / "custom_card.toml")
    unseen = {"uses the crossbow", "A vending machine"}
    for seed in range(500):
        baseline(game, "expert").play_alone(state := game.new(seed), 0b1111)
        story = " ".join(state.history(0))
        if not (unseen := {words for words in unseen if words not in story}):
            break
    assert not unseen
