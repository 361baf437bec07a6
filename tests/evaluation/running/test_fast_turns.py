import zlib

import pytest

from tests.tables import game_at
from turncoat.core.events import LOG_LENGTH
from turncoat.core.state import View
from turncoat.evaluation import evaluate
from turncoat.evaluation.running import fast_turns, matches


def all_that_is_shown(table, folder):
    """Every view, whole, of a bot with a memory that now and then forfeits, and the replays."""
    shown = []

    class Witness:
        memory = 0

        def act(self, view):
            shown.append((view.to_bytes(), view.legal_actions, view.action_mask.tobytes()))
            assert set(vars(View.from_bytes(view.game, view.to_bytes()))) <= set(vars(view))
            self.memory = zlib.crc32(view.to_bytes(), self.memory)
            if self.memory % 300 == 0:
                return view.action_mask.argmin()
            return view.legal_actions[self.memory % len(view.legal_actions)]

    results = evaluate(game_at(table), Witness, games=5, replays=folder, overwrite=True)
    assert all("is illegal" in forfeit.reason for forfeit in results.forfeits)
    return shown, results, [path.read_text() for path in sorted(folder.iterdir())]


@pytest.mark.parametrize("table", ["dorasure", "winter", "kuhn"])
def test_the_fast_path_shows_and_plays_what_the_plain_one_does(table, tmp_path, monkeypatch):
    fast = all_that_is_shown(table, tmp_path)
    monkeypatch.setattr(fast_turns, "MOST_EVENTS", LOG_LENGTH + 150)
    cut_short = all_that_is_shown(table, tmp_path)
    monkeypatch.setattr(matches, "_bot_and_baseline", lambda table: None)
    assert fast == cut_short == all_that_is_shown(table, tmp_path)
