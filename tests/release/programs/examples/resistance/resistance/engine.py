"""The game as Turncoat knows it. `pyproject.toml` names `ENGINE` as an entry point."""

from pathlib import Path

from resistance import bots, knowledge, rules, state, text
from turncoat.compiler.language import entry
from turncoat.compiler.records import Record, i8
from turncoat.core.engine import Engine

SUCCEEDED, FAILED, DEADLOCK = range(3)


class Summary(Record):
    outcome: i8
    failed_missions: i8
    teams_proposed: i8


@entry
def summarise(game: state.State, content: state.Content, out: Summary) -> None:
    out.failed_missions, out.teams_proposed = rules.failures(game), game.turns - 1
    out.outcome = FAILED if out.failed_missions == state.NEEDED else SUCCEEDED
    if game.rejections == content.rejections:
        out.outcome = DEADLOCK


ENGINE = Engine(
    name="resistance",
    version=0,
    state=state.State,
    content=state.Content,
    observation=knowledge.Observation,
    summary=Summary,
    action_names=(
        *(f"pick_{place}" for place in range(state.SEATS)),
        *("approve", "reject", "support", "sabotage"),
    ),
    outcomes=("missions succeeded", "missions failed", "deadlock"),
    options=state.ResistanceOptions,
    pack=state.ResistancePack,
    pack_file=Path(__file__).with_name("pack.toml"),
    build_content=state.build_content,
    narrator=text.Narrator,
    reset=rules.reset,
    write_mask=rules.write_mask,
    apply=rules.apply,
    observe=knowledge.observe,
    conceal=knowledge.conceal,
    redeal=knowledge.redeal,
    reward=rules.reward,
    role=rules.role,
    summarise=summarise,
    bots={"greedy": bots.greedy, "expert": bots.expert},
)
