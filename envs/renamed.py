"""Modules and names of earlier releases, and where each is now. Paths are within `turncoat`.

An old module's path imports the very module that replaced it. An old name is looked up when a
program asks for it, so neither costs anything to code that uses today's names.
"""

import functools
import importlib
import importlib.util
import sys
from collections import defaultdict
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from wrapt import register_post_import_hook

MODULES = {
    "adapters.hall": "adapters.env_pool",
    "adapters.hall_kernels": "adapters.env_pool_kernels",
    "adapters.session": "adapters.single_game",
    "core.agents": "agents.base",
    "core.catalogue": "core.registry",
    "core.cluster": "adapters.cluster",
    "core.compiler": "compiler",
    "core.compiler.arguments": "compiler.arguments",
    "core.compiler.build": "compiler.build",
    "core.compiler.cache": "compiler.cache",
    "core.compiler.crew": "compiler.thread_pool",
    "core.compiler.native": "compiler.native",
    "core.compiler.numba_types": "compiler.numba_types",
    "core.compiler.primitives": "compiler.primitives",
    "core.compiler.settings": "compiler.settings",
    "core.compiler.sources": "compiler.sources",
    "core.compiler.tuning": "compiler.tuning",
    "core.desk": "core.scratch",
    "core.errors": "errors",
    "core.files": "files.reading",
    "core.formats": "files.formats",
    "core.judge": "agents.value_network",
    "core.lanes": "compiler.simd",
    "core.picture": "drawing.image",
    "core.records": "compiler.records",
    "core.rules": "compiler.language",
    "core.scene": "drawing.scene",
    "core.schema": "files.schema",
    "core.search": "agents.search",
    "dead_of_winter.narration": "dead_of_winter.text.narration",
    "dead_of_winter.prompts": "dead_of_winter.text.prompts",
    "dead_of_winter.rulebook": "dead_of_winter.text.rulebook",
    "dead_of_winter.wording": "dead_of_winter.text.wording",
    "dorasure.narration": "dorasure.text.narration",
    "dorasure.rulebook": "dorasure.text.rulebook",
    "environments": "adapters.environments",
    "evaluation.agents": "agents.names",
    "evaluation.battle_dice": "evaluation.battle.dice",
    "evaluation.battle_solver": "evaluation.battle.solver",
    "evaluation.clock": "evaluation.running.time_limit",
    "evaluation.cluster": "evaluation.running.cluster",
    "evaluation.folder": "evaluation.running.folder",
    "evaluation.matches": "evaluation.running.matches",
    "evaluation.page": "evaluation.reports.html",
    "evaluation.plots": "evaluation.reports.plots",
    "evaluation.processes": "evaluation.running.processes",
    "evaluation.python_agent": "agents.python_agent",
    "evaluation.referee": "evaluation.running.referee",
    "evaluation.run": "evaluation.running.run",
    "evaluation.sb3_agent": "agents.sb3_agent",
    "evaluation.sheet": "evaluation.reports.csv",
    "evaluation.sitting": "play.session",
    "evaluation.stage": "evaluation.running.worker",
    "evaluation.tables": "evaluation.reports.tables",
    "evaluation.terminal": "evaluation.reports.terminal",
    "evaluation.web": "play.web",
    "evaluation.web.app": "play.web.app",
    "evaluation.web.forms": "play.web.forms",
    "evaluation.web.frames": "play.web.frames",
    "evaluation.web.guard": "play.web.guard",
    "evaluation.web.lobby": "play.web.lobby",
    "evaluation.web.recording": "play.web.recording",
    "evaluation.workers": "evaluation.running.pool",
    "training.actor_kernels": "training.networks.actor_kernels",
    "training.choices": "training.networks.choices",
    "training.judge": "training.value_network",
    "training.network": "agents.networks.mlp",
    "training.passes": "training.networks.passes",
    "training.policy": "agents.policy",
    "training.policy_file": "agents.policy_file",
    "training.products": "training.networks.products",
    "training.sparse": "agents.networks.sparse",
    "training.tensors": "files.tensors",
    "training.weights": "training.networks.weights",
}

NAMES = {
    "core.judge.Judge": "agents.value_network.ValueNetwork",
    "core.compiler.settings.CHECKED": "compiler.settings.STRICT",
    "core.kernels.BotRows": "agents.bot_kernels.BotRows",
    "core.kernels.bot_rows": "agents.bot_kernels.bot_rows",
    "adapters.hall.Hall": "adapters.env_pool.EnvPool",
    "adapters.hall.MAX_TABLES": "adapters.env_pool.MAX_GAMES",
    "adapters.hall.Outlook": "adapters.env_pool.StepResult",
    "adapters.hall_kernels.HallKernels": "adapters.env_pool_kernels.PoolKernels",
    "adapters.hall_kernels.Stint": "adapters.env_pool_kernels.Shard",
    "adapters.hall_kernels.hall_kernels": "adapters.env_pool_kernels.pool_kernels",
    "adapters.session.Session": "adapters.single_game.SingleGame",
    "cli.play.HELP": "play.terminal.HELP",
    "core.agents.CompiledAgent": "agents.baselines.CompiledAgent",
    "core.agents.baseline": "agents.baselines.baseline",
    "core.agents.baseline_names": "agents.baselines.baseline_names",
    "core.agents.random_bot": "agents.baselines.random_bot",
    "core.compiler.crew.Crew": "compiler.thread_pool.ThreadPool",
    "core.compiler.crew.DOOR": "compiler.thread_pool.TRAMPOLINE",
    "core.compiler.crew.Post": "compiler.thread_pool.Mailbox",
    "core.compiler.sources.door": "compiler.sources.trampoline",
    "core.desk.Desk": "core.scratch.Scratch",
    "core.engine.Effort": "core.engine.SearchSettings",
    "core.engine.Table": "core.engine.BaseState",
    "core.engine.whim": "core.engine.bot_random",
    "core.engine.whim_bits": "core.engine.bot_random_bits",
    "core.files.replacing": "files.writing.replacing",
    "core.files.write_file": "files.writing.write_file",
    "core.game.Content": "core.spec.Content",
    "core.judge.judge_file": "agents.value_network.value_network_file",
    "core.picture.rgb_array": "adapters.rendering.rgb_array",
    "core.picture.scene_of": "adapters.rendering.scene_of",
    "dead_of_winter.text.WinterNarrator": "dead_of_winter.text.narrator.WinterNarrator",
    "dorasure.bots.prices.Outlook": "dorasure.bots.prices.Forecast",
    "dorasure.text.DorasureNarrator": "dorasure.text.narrator.DorasureNarrator",
    "evaluation.battle.BattleRegret": "evaluation.battle.regret.BattleRegret",
    "evaluation.battle.MOST_PLAYERS": "evaluation.battle.regret.MOST_PLAYERS",
    "evaluation.battle.battle_openings": "evaluation.battle.regret.battle_openings",
    "evaluation.battle.battle_regret": "evaluation.battle.regret.battle_regret",
    "evaluation.matches.Played": "evaluation.played.Played",
    "evaluation.referee.Foul": "evaluation.running.referee.BotFailure",
    "evaluation.referee.Whistle": "evaluation.played.Forfeiture",
    "evaluation.referee.call_to_table": "evaluation.running.referee.begin_game",
    "evaluation.sitting.Sitting": "play.session.Session",
    "evaluation.stage.Stage": "evaluation.running.worker.Worker",
    "evaluation.tables.Table": "evaluation.reports.tables.ReportTable",
    "training.actors.Ledger": "training.actors.RolloutBuffer",
    "training.passes.all_outputs": "agents.networks.forward.all_outputs",
    "training.products.CHUNK": "agents.networks.forward.CHUNK",
    "training.products.first_layer": "agents.networks.forward.first_layer",
    "training.products.later_layer": "agents.networks.forward.later_layer",
    "training.sparse.Wanted": "agents.networks.sparse.OutputIndex",
    "training.supervisor.Supervisor": "training.supervisor.RunCallback",
    "training.weights.Layer": "agents.networks.stack.Layer",
    "training.weights.Stack": "agents.networks.stack.Stack",
}


def _module_now(path: str) -> str:
    return f"turncoat.{MODULES.get(path, path)}"


class _OldModules:
    """Finds and loads the modules in `MODULES`."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        if package != "turncoat" or path not in MODULES:
            return None
        return ModuleSpec(name, self, loader_state=_module_now(path))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)

    def get_code(self, name: str) -> Any:
        """What `python -m` runs."""
        now: Any = importlib.util.find_spec(_module_now(name.partition(".")[2]))
        return now.loader.get_code(now.name)


def _answer_to(module: ModuleType, homes: dict[str, tuple[str, str | None]]) -> None:
    """Let a module give these old attributes: each a module now, or a name in one."""
    own = vars(module).get("__getattr__")

    def look_up(name: str) -> Any:
        if name in homes:
            path, attribute = homes[name]
            home = importlib.import_module(path)
            return getattr(home, attribute) if attribute else home
        if own:
            return own(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up


def keep_old_names() -> None:
    homes: dict[str, dict[str, tuple[str, str | None]]] = defaultdict(dict)
    for old in MODULES:
        package, _, name = old.rpartition(".")
        homes[_module_now(package).rstrip(".")][name] = _module_now(old), None
    for old, new in NAMES.items():
        (module, name), (home, attribute) = old.rsplit(".", 1), new.rsplit(".", 1)
        homes[_module_now(module)][name] = f"turncoat.{home}", attribute
    # It goes first, or an old package's path would load its modules a second time.
    sys.meta_path.insert(0, _OldModules())
    for module, old_names in homes.items():
        register_post_import_hook(functools.partial(_answer_to, homes=old_names), module)
