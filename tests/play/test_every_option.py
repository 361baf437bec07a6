"""Whole games under every value of every option, through all that a person or a model is shown."""

import contextlib
import itertools
import json
import random
from pathlib import Path

from tests.dead_of_winter.scene import Scene
from tests.tables import both_games
from turncoat import Game
from turncoat.adapters.rendering import rgb_array
from turncoat.adapters.text import prompt
from turncoat.agents.baselines import baseline
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import Replay
from turncoat.files.schema import validate
from turncoat.play.session import stepped
from turncoat.play.web.forms import option_fields
from turncoat.play.web.frames import frame, misdeeds_of

SAMPLES = Path(__file__).parents[1] / "samples"
AT_RANDOM = 0.6


def option_values(game):
    """The values that the page offers. A list of one name for each seat is tried in each order."""
    for field in option_fields(game):
        name, choices = field["name"], field["choices"]
        assert choices, f"{name} needs values to try"
        yield name, [choices, choices[::-1]] if field["per_seat"] else choices


def tables(base, chooser):
    """Few games that have every value between them, and each revision of each set of rules."""
    values = dict(option_values(base))
    editions = itertools.product(values.get("revision", ()), values["rules"])
    untried = [{"revision": revision, "rules": rules} for revision, rules in editions]
    untried += [{name: value} for name, choices in values.items() for value in choices]
    while untried:
        options = untried[0]
        for more in untried + [{name: chooser.choice(values[name])} for name in values]:
            with contextlib.suppress(InputError):
                validate(base.engine.options, more | options, "options")
                options = more | options
        untried = [each for each in untried if options | each != options]
        yield base.with_options(**options)


def show(state, chooser):
    """One decision, as its own seat sees it, and as an onlooker or the replay viewer does."""
    view = state.view()
    assert str(len(view.legal_actions)) in prompt(view, rules=view.first)
    own = frame(state, state.seat, narrow=chooser.random() < 0.1)
    assert [move["action"] for move in own["moves"]] == view.legal_actions
    assert own["panels"] and all(move["text"] for move in own["moves"])
    if chooser.random() < 0.1:
        json.dumps(frame(state, chooser.choice([None, *range(state.game.players)])))


@both_games
def test_whole_games_are_told_and_drawn_to_the_end(name, tmp_path, capsys):
    chooser = random.Random(0)
    for seed, game in enumerate(tables(Game(name), chooser)):
        states, actions, expert = [game.new(seed)], [], baseline(game, "expert")
        while not (state := states[-1]).done:
            show(state, chooser)
            wild = chooser.random() < AT_RANDOM
            action = chooser.choice(state.legal_actions()) if wild else expert.act(state.view())
            states.append(stepped(state, action))
            actions.append(action)
        for seat in (None, *range(game.players)):
            assert frame(state, seat)["ending"]["rewards"] == state.rewards()
        assert all(moment["text"] for moment in misdeeds_of(states))
        assert rgb_array(state.view()).any()
        Replay.record(game, seed, actions).save(tmp_path / "game.json")
        assert main(["replay", str(tmp_path / "game.json")]) == 0
        assert f"{len(actions)} actions; {state.summary()['outcome']}" in capsys.readouterr().out


def test_an_equipped_card_is_offered_for_the_crisis_with_its_harm():
    scene = Scene(rules="rulebook").equip("farmer", "pistol").give("fuel").do("contribute")
    notes = {move["text"]: move["label"]["note"] for move in frame(scene.state, 0)["moves"]}
    assert notes == {
        "Put fuel on the crisis": "helps by 1",
        "Put pistol on the crisis": "harms by 1",
    }


def test_a_replay_names_the_equipped_card_that_spoiled_a_crisis(capsys):
    assert main(["replay", str(SAMPLES / "replay-1-winter-rulebook.json")]) == 0
    told = "Sabotage at step 64. Round 1: player 0 put pistol (police station) on a crisis"
    assert told in capsys.readouterr().out
