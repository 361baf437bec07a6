"""DORASURE, as `core` sees it."""

from pathlib import Path

from turncoat.core.engine import Engine, SearchSettings
from turncoat.dorasure.actions import ACTION_NAMES
from turncoat.dorasure.bots.expert import expert
from turncoat.dorasure.bots.greedy import greedy
from turncoat.dorasure.content import Content, build_content
from turncoat.dorasure.observation import Observation, observe
from turncoat.dorasure.options import DorasureOptions
from turncoat.dorasure.pack import DorasurePack
from turncoat.dorasure.picture import paint
from turncoat.dorasure.position import arrange
from turncoat.dorasure.rules.decisions import apply, write_mask
from turncoat.dorasure.rules.flow import reset
from turncoat.dorasure.secrets import conceal, redeal
from turncoat.dorasure.state import State
from turncoat.dorasure.summary import OUTCOMES, Summary, reward, role, summarise
from turncoat.dorasure.targets import TARGETS
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.dorasure.true_state import TRUE_STATE

ENGINE = Engine(
    name="dorasure",
    version=0,
    state=State,
    content=Content,
    observation=Observation,
    summary=Summary,
    action_names=ACTION_NAMES,
    outcomes=OUTCOMES,
    options=DorasureOptions,
    pack=DorasurePack,
    pack_file=Path(__file__).with_name("pack.toml"),
    build_content=build_content,
    narrator=DorasureNarrator,
    painter=paint,
    reset=reset,
    write_mask=write_mask,
    apply=apply,
    observe=observe,
    conceal=conceal,
    redeal=redeal,
    reward=reward,
    role=role,
    summarise=summarise,
    bots={"greedy": greedy, "expert": expert},
    effort=SearchSettings(
        budget=2000, horizon=3, margin=0.003, policy_budget=4000, policy_horizon=2
    ),
    true_state=TRUE_STATE,
    arrange=arrange,
    targets=TARGETS,
)
