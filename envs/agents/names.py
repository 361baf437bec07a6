"""Agents by name. Every command and environment that takes an agent comes through `resolve`."""

import contextlib
import hashlib
import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline, baseline_names, is_style_file
from turncoat.agents.language.agent import ThreadedModelAgent
from turncoat.agents.language.endpoint import Endpoint, parse_model
from turncoat.agents.language.seat import check_delegation
from turncoat.agents.python_agent import has_method, is_users_bot, load_class, python_agent
from turncoat.agents.search import MAX_BUDGET, SearchAgent
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion

_CLASS = re.compile(r"(.+\.py):(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+.,_0-9eE]*[0-9][-+.,_0-9]*|")
_FORMS = "or give a run folder, a policy file, torch:RUN, sb3:model.zip, llm:MODEL or file.py:Class"


class Address(NamedTuple):
    """An agent's name, taken apart. Its path is absolute, so any process can follow it.

    Attributes:
        statistics: For `sb3`, the file that `VecNormalize` saved.
        helpers: For `llm`, its `delegate` and its `fallback`, where it has them. For
            `search`, the `agent` that it goes on top of, if one was named.
    """

    kind: Literal["baseline", "search", "trained", "policy", "torch", "sb3", "class", "llm"]
    detail: str = ""
    path: Path | None = None
    statistics: Path | None = None
    helpers: "tuple[tuple[str, Address], ...]" = ()

    @property
    def runs_code(self) -> bool:
        """Whether loading it runs code of the user's."""
        return self.kind in ("torch", "sb3", "class") or any(a.runs_code for _, a in self.helpers)

    @property
    def names_a_file(self) -> bool:
        return self.path is not None or any(each.names_a_file for _, each in self.helpers)

    def spelled(self) -> str:
        """A name that `locate` takes in any folder, and in any later release."""
        if self.kind == "search":
            return ":".join(
                ["search", *(a.spelled() for _, a in self.helpers), self.detail]
            ).rstrip(":")
        if self.kind == "trained":
            return f"trained-{self.detail or 1}"
        if self.path is None:
            return self.detail if self.kind == "baseline" else f"{self.kind}:{self.detail}"
        if self.kind in ("policy", "class"):
            return f"{self.path}:{self.detail}" if self.detail else str(self.path)
        prefix = self.detail if self.kind == "baseline" else self.kind
        return f"{prefix}:{self.path}" + (f"+{self.statistics}" if self.statistics else "")

    def files(self) -> list[Path]:
        if self.path is not None and self.path.is_dir():
            return sorted(self.path.glob("*.safetensors"))
        own = [path for path in (self.path, self.statistics) if path is not None]
        return own + [path for _, helper in self.helpers for path in helper.files()]

    def fingerprint(self) -> str:
        """Changes when the agent's files do."""
        digest = hashlib.sha256(f"{self.kind}:{self.detail}".encode())
        for _, helper in self.helpers:
            digest.update(helper.detail.encode())
        for path in self.files():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]


def locate(name: str | os.PathLike[str], game: Game, budget: int | None = None) -> Address:
    """What a name stands for. A built-in name wins over a file: write `./expert` for the file."""
    text = os.fspath(name)
    word, colon, rest = text.strip().partition(":")
    word = word.lower() if isinstance(name, str) else ""
    if word in baseline_names(game) and not colon:
        return Address("baseline", word)
    if word in game.engine.styled_bots and is_style_file(rest):
        return Address("baseline", word, _file(rest))
    if (styled := f"{word}:{rest.strip().lower()}") in baseline_names(game):
        return Address("baseline", styled)
    if word.startswith("trained") and not colon and (version := shipped_versions(game).get(word)):
        # Stored results hold the fingerprint of the first, from when it had no number.
        return Address("trained", "" if version == 1 else str(version))
    if word == "torch" and colon:
        if not os.path.exists(path := os.path.expanduser(rest)):
            raise InputError(f"there is no run folder or policy file {rest!r}")
        return Address("torch", path=Path(path).absolute())
    if word == "search":
        return _search_address(rest if colon else None, game, budget)
    if word == "sb3" and colon:
        return _sb3_address(rest)
    if word == "llm":
        return _llm_address(rest, game)
    if found := _CLASS.fullmatch(text):
        return Address("class", found[2].strip(), _file(found[1]))
    if text.lower().endswith(".py"):
        raise InputError(f"name the class too, as in {text}:MyBot")
    if text.lower().endswith(".zip"):
        raise InputError(f"loading a zip runs code from it; if you trust it, write sb3:{text}")
    if os.path.exists(text):
        return Address("policy", path=Path(text).absolute())
    known = [*baseline_names(game), "search", *shipped_versions(game)]
    raise InputError(f"there is no agent or file {text!r}; {suggestion(text, known)} ({_FORMS})")


def shipped_versions(game: Game) -> dict[str, int]:
    """The version of the shipped policies that each name stands for."""
    from turncoat.agents.policy import NEWEST, newest_version

    numbered = {f"trained-{number}": number for number in range(1, NEWEST + 1)}
    return {"trained": newest_version(game)} | numbered


def _search_address(text: str | None, game: Game, budget: int | None) -> Address:
    """From what follows `search:`, which is `BUDGET`, `AGENT` or `AGENT:BUDGET`."""
    name, _, last = (text or "").rpartition(":")
    if text is None or _NUMBER.fullmatch(last.strip()):
        given = budget if text is None else last
    else:
        name, given = text, budget
    detail = "" if given is None else _budget(str(given))
    if not name.strip():
        if "expert" not in game.engine.bots:
            raise InputError(f"search plays on with a game's expert, and {game.name} has none")
        return Address("search", detail)
    try:
        nested = name.strip().lower().partition(":")[0] in ("search", "llm")
        agent = None if nested else locate(name, game)
    except InputError as error:
        raise InputError(
            f"search takes an agent, or a whole number as its budget: {error}"
        ) from None
    if agent is None or agent.kind == "class":
        raise InputError(f"search goes on top of a baseline or a saved policy, not {name!r:.80}")
    return Address("search", detail, helpers=(("agent", agent),))


def _sb3_address(text: str) -> Address:
    """As in Stable-Baselines3, `.zip` may be left out. A plus may be part of a file's name."""

    def zipped(name: str) -> str:
        name = os.path.expanduser(name)
        return f"{name}.zip" if not os.path.isfile(name) and os.path.isfile(f"{name}.zip") else name

    for place, letter in enumerate(text):
        if letter == "+" and not os.path.isfile(zipped(text)):
            model, statistics = zipped(text[:place]), text[place + 1 :]
            if os.path.isfile(model):
                return Address("sb3", path=_file(model), statistics=_file(statistics))
    return Address("sb3", path=_file(zipped(text)))


def _llm_address(text: str, game: Game) -> Address:
    settings = parse_model(text)[1]
    if settings.delegate:
        check_delegation(game)
    named = {"delegate": settings.delegate or "none", "fallback": settings.fallback}
    helpers = [(job, locate(name, game)) for job, name in named.items() if name.lower() != "none"]
    return Address("llm", text.strip(), helpers=tuple(helpers))


def _budget(text: str) -> str:
    if not (re.fullmatch(r"[0-9]{1,12}", text.strip()) and 1 <= int(text) <= MAX_BUDGET):
        raise InputError(f"search's budget is a whole number from 1 to {MAX_BUDGET}, not {text!r}")
    return str(int(text))


def _file(text: str) -> Path:
    path = os.path.expanduser(text)
    if not os.path.isfile(path):
        raise InputError(f"there is no file {text!r}")
    return Path(path).absolute()


def resolve(spec: Any, game: Game) -> Agent:
    """The agent that `spec` names, ready to play `game`.

    Args:
        spec: `random`, `greedy`, `expert`, `veteran`, `veteran:STYLE`, `veteran:file.toml`,
            `trained`, `trained-N`, `search`, `search:BUDGET`, `search:AGENT`,
            `search:AGENT:BUDGET`, a run folder, a policy file, `torch:RUN`, `sb3:model.zip`,
            `llm:MODEL` or `file.py:Class`; or a class or an object that has `act(view)` or
            `act_batch(views)`. The `torch:`, `sb3:` and `file.py:` forms run code from the file.
    """
    if isinstance(spec, Agent) and not (is_users_bot(spec) and has_method(spec, "act_batch")):
        return spec
    if isinstance(spec, str | os.PathLike):
        spec = locate(spec, game)
    return _load(spec, game) if isinstance(spec, Address) else python_agent(spec)


def built_in_names(game: Game) -> list[str]:
    """The agents that need no file of the user's, and can play this game."""
    names = baseline_names(game) + (["search"] if "expert" in game.engine.bots else [])
    for name in [*shipped_versions(game), "search:trained"]:
        with contextlib.suppress(InputError):
            resolve(name, game)
            names.append(name)
    return names


def playable_roles(spec: Any, game: Game) -> list[Role]:
    """Both roles, but for a policy that was trained for one."""
    if isinstance(spec, Address):
        spec = dict(spec.helpers).get("agent", spec)
        spec = _load(spec, game) if spec.kind in ("policy", "torch", "sb3") else None
    if not isinstance(spec, Agent):
        return list(Role)
    from turncoat.agents.policy import Policy
    from turncoat.agents.rollout_search import RolloutSearch

    spec = spec.agent if isinstance(spec, RolloutSearch) else spec
    return sorted(spec.networks if isinstance(spec, Policy) else Role)


def _load(address: Address, game: Game) -> Agent:
    if address.kind == "baseline":
        style = f":{address.path}" if address.path else ""
        return baseline(game, address.detail + style)
    if address.kind == "search":
        budget = int(address.detail) if address.detail else None
        if not address.helpers:
            return SearchAgent(game, budget)
        from turncoat.agents.rollout_search import RolloutSearch

        return RolloutSearch(game, _load(address.helpers[0][1], game), budget)
    if address.kind == "llm":
        model, settings = parse_model(address.detail)
        asking: dict[str, Any] = {job: _load(helper, game) for job, helper in address.helpers}
        asking |= {"recall": None if settings.recall == "all" else settings.recall, "retries": 0}
        asking |= {"threads": settings.threads, "tries": settings.tries}
        return python_agent(ThreadedModelAgent(Endpoint(model, settings), **asking))
    if address.path is None:
        from turncoat.agents.policy import shipped_policy

        return shipped_policy(game, int(address.detail or 1))
    if address.kind == "class":
        return python_agent(load_class(address.path, address.detail))
    if address.kind == "sb3":
        from turncoat.agents.sb3_agent import load_sb3

        return load_sb3(address.path, game, address.statistics)
    from turncoat.agents.policy import load_policy

    return load_policy(address.path, game, run_code=address.kind == "torch")
