"""What each seat said and did in public life, beside the truth: a row for each deed."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.social import social_of
from turncoat.evaluation.replay import Replay, read_replay, replay_paths

COLUMNS = (
    *("game", "seed", "step", "round", "seat", "role", "agent", "kind", "lie", "harmful"),
    *("target", "target_role", "stated", "actual", "said", "truth"),
)

Source = Replay | str | os.PathLike[str]


def conduct(replays: Source | Iterable[Source]) -> list[dict[str, Any]]:
    """A row for each claim, crisis card, named suspect, accusation, ballot and free remark.

        table = pandas.DataFrame(conduct("replays"))

    Args:
        replays: A `Replay`, a replay's file or a folder of them; or several of those.
    """
    return list(conduct_of_replays(replays))


def conduct_of_replays(replays: Source | Iterable[Source]) -> Iterator[dict[str, Any]]:
    sources = [replays] if isinstance(replays, Replay | str | os.PathLike) else replays
    for number, source in enumerate(sources):
        if isinstance(source, Replay):
            source.verify(game := source.make_game())
            yield from conduct_of_game(
                str(number), game, source.seed, source.moves(), source.agents
            )
            continue
        for path in replay_paths(Path(source)):
            replay = read_replay(path)
            game = replay.make_game()
            yield from conduct_of_game(path.stem, game, replay.seed, replay.moves(), replay.agents)


def conduct_of_game(
    label: str, game: Game, seed: int, moves: Iterable[int], agents: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """Free talk has no truth that the rules could tell, so its `lie` and `harmful` are `None`."""
    social, state = social_of(game.narrator), game.new(seed)
    roles = [Role(role).name.lower() for role in state.roles()]
    for step, move in enumerate(moves):
        before = state.copy()
        state.step(move)
        found = [
            deed._asdict() | {"lie": int(deed.lie), "harmful": int(deed.harmful)}
            for deed in social.deeds(before.record, move, state.latest_events())
        ]
        for remark in state.remarks[len(before.remarks) :]:
            found += [{"kind": "talk", "said": json.dumps(remark.say, ensure_ascii=False)}] * bool(
                remark.say
            )
        for deed in found:
            seat, target = before.seat, deed.get("target")
            yield (
                dict.fromkeys(COLUMNS)
                | deed
                | {
                    "game": label,
                    "seed": seed,
                    "step": step,
                    "round": social.round(before.record),
                    "seat": seat,
                    "role": roles[seat],
                    "agent": agents[seat] if agents else "",
                    "target_role": None if target is None else roles[target],
                }
            )
