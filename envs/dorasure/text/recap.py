"""What mattered in some turns, and what killed each hero."""

from collections.abc import Sequence

from turncoat.core.events import NOBODY, SeenEvent
from turncoat.core.guide import Fact
from turncoat.dorasure.events import Happened
from turncoat.dorasure.text.narration import Names, sentence

NOTABLE = {
    Happened.QUEST_REVEALED,
    Happened.QUEST_SOLVED,
    Happened.QUEST_FAILED,
    Happened.REWARD_TAKEN,
    Happened.TRAPPED,
    Happened.SENT_TO_TOWN,
    Happened.RESOURCES_LOST,
    Happened.DAMAGED,
    Happened.DIED,
    Happened.REVIVED,
    Happened.DRAGON_ACTED,
    Happened.RAMPAGED,
    Happened.RAMPAGE_CANCELLED,
    Happened.BATTLE_BEGAN,
    Happened.ATTACKED,
    Happened.DRAGON_DAMAGED,
    Happened.GAME_ENDED,
}
RESULTS = {Happened.ADVENTURED, Happened.XP_GAINED, Happened.LEVEL_REACHED, Happened.HEALED}
"""These are told of the turn in which the events begin, since that is the reader's own."""

CAUSES = {
    Happened.ADVENTURED: "on an adventure",
    Happened.CHALLENGED: "at the first blow of the {quest}",
    Happened.QUEST_FAILED: "in failing against the {quest}",
    Happened.DRAGON_ACTED: "by the dragon's action",
    Happened.RAMPAGED: "in a rampage",
    Happened.ATTACKED: "in an attack on the dragon",
}


def recap(events: Sequence[SeenEvent], names: Names) -> list[Fact]:
    """A fact for each turn in which something mattered, and one for the gauge."""
    turns: list[tuple[int, list[str]]] = [(events[0].seat if events else NOBODY, [])]
    for at, event in enumerate(events):
        if event.kind == Happened.TURN_BEGAN:
            turns.append((event.seat, []))
        elif event.kind == Happened.DIED:
            turns[-1][1].append(_death(events, at, names))
        elif event.kind in NOTABLE or (event.kind in RESULTS and len(turns) == 1):
            turns[-1][1].append(sentence(event, names))
    rises = [Fact(NOBODY, sentence(e, names)) for e in events if e.kind == Happened.GAUGE_ROSE]
    return [*(Fact(seat, " ".join(told)) for seat, told in turns if told), *rises[-1:]]


def losses(events: Sequence[SeenEvent], names: Names) -> list[Fact]:
    found, turn = [], 0
    for at, event in enumerate(events):
        if event.kind == Happened.TURN_BEGAN:
            turn = event.a
        elif event.kind == Happened.DIED:
            found.append(Fact(event.seat, f"Turn {turn}: {_death(events, at, names)}"))
    return found


def _death(events: Sequence[SeenEvent], at: int, names: Names) -> str:
    for cause in reversed(events[:at]):
        if how := CAUSES.get(Happened(cause.kind)):
            quest = names.quests[cause.b] if "{quest}" in how else ""
            return f"Player {events[at].seat} dies {how.format(quest=quest)}."
    return sentence(events[at], names)
