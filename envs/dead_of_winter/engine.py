"""Dead of Winter, as the rest of Turncoat knows it."""

from turncoat.core.engine import Engine, SearchSettings, StyledBot
from turncoat.dead_of_winter.actions import ACTION_NAMES
from turncoat.dead_of_winter.bots.expert import expert
from turncoat.dead_of_winter.bots.greedy import greedy
from turncoat.dead_of_winter.bots.suspicion import plausibility
from turncoat.dead_of_winter.bots.veteran.decisions import veteran
from turncoat.dead_of_winter.bots.veteran.style import STYLES, read_style
from turncoat.dead_of_winter.bots.veteran.traits import Style
from turncoat.dead_of_winter.content import Content, build_content
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dead_of_winter.pack import WinterPack
from turncoat.dead_of_winter.picture import paint
from turncoat.dead_of_winter.position import arrange
from turncoat.dead_of_winter.rules.flow import apply, reset, reward, role, write_mask
from turncoat.dead_of_winter.secrets import conceal, redeal
from turncoat.dead_of_winter.slots import PACK_FILE
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.summary import OUTCOMES, Summary, summarise
from turncoat.dead_of_winter.table import WholeTable
from turncoat.dead_of_winter.table_observer import observe_table
from turncoat.dead_of_winter.targets import TARGETS
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.true_state import TRUE_STATE

ENGINE = Engine(
    name="dead-of-winter",
    version=0,
    state=State,
    content=Content,
    observation=WholeTable,
    summary=Summary,
    action_names=ACTION_NAMES,
    outcomes=OUTCOMES,
    options=WinterOptions,
    pack=WinterPack,
    pack_file=PACK_FILE,
    build_content=build_content,
    narrator=WinterNarrator,
    reset=reset,
    write_mask=write_mask,
    apply=apply,
    observe=observe_table,
    conceal=conceal,
    redeal=redeal,
    reward=reward,
    role=role,
    summarise=summarise,
    bots={"greedy": greedy, "expert": expert},
    styled_bots={"veteran": StyledBot(veteran, Style, STYLES, read_style)},
    traitor_options={"betrayer": "always"},
    effort=SearchSettings(budget=2000, horizon=2, margin=0.02),
    plausibility=plausibility,
    painter=paint,
    true_state=TRUE_STATE,
    arrange=arrange,
    targets=TARGETS,
)
