"""When the person's turn comes, the recap says what mattered since their last."""

import re
from collections import Counter

import pytest

from tests.play.sessions import decisions, finished, seated
from tests.tables import game_at
from turncoat.core.events import NOBODY
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.text.narration import claim
from turncoat.dorasure.events import Happened
from turncoat.play.debrief import losses


def turns(table, others, begins):
    """At the first decision of each of seat 0's turns: the recap, and the lines of others' play."""
    for seed in range(6):
        heard = 0
        for session in decisions(seated(game_at(table), seed, others)):
            lines = session.story[heard:]
            if session.game.narrator.on_turn(session.view().record) == 0:
                heard = len(session.story)
                if any((line.event.kind, line.actor) == (begins, 0) for line in lines):
                    yield " ".join(line.sentence for line in session.recap), lines


@pytest.mark.parametrize(
    ("table", "others"), [("winter-5-betrayed", "veteran"), ("winter-3-rulebook", "random")]
)
def test_it_has_each_crisis_death_claim_and_vote_and_the_morale(table, others):
    names, found, lengths = game_at(table).narrator.words, Counter(), Counter()
    for recap, lines in turns(table, others, Saw.TURN):
        lengths += {"recap": len(recap), "story": sum(len(line.sentence) for line in lines)}
        morale = [line.event.b for line in lines if line.event.kind == Saw.MORALE][-1:]
        assert all(re.search(rf"Morale [^.]*(to|at) {last}\.", recap) for last in morale)
        for _, sentence, _, (kind, seat, a, _, _, d), _ in lines:
            wanted = {
                Saw.CRISIS: f"{names.crises.get(a)}, {'strikes' if d else 'is averted'}",
                Saw.ROUND: f"Round {a} begins",
                Saw.DIED: rf"Player {seat}'s {names.survivors.get(a)} dies at the [\w ]+, \w",
                Saw.CLAIMED: rf"Player {seat} [^.]*{claim(a)[:-1]}",
                Saw.SUSPECTS: rf"Player {seat} [^.]*suspects",
                Saw.CONTRIBUTED: rf"Player {seat} [^.]*puts \d+ cards? on",
                Saw.VOTED: rf"{'Yes' if a else 'No'}: [^.]*player {seat}",
            } | dict.fromkeys((Saw.ACCUSED, Saw.EXILED, Saw.SPARED), sentence)
            if kind in wanted:
                assert re.search(wanted[kind], recap), sentence
                found[kind] += 1
    assert {Saw.CRISIS, Saw.DIED, Saw.CLAIMED, Saw.CONTRIBUTED, Saw.VOTED} <= set(found)
    assert lengths["recap"] < lengths["story"] / 3


def test_it_has_all_that_the_dragon_and_the_quests_did():
    kinds, found = (Happened.DRAGON_ACTED, Happened.DAMAGED, Happened.QUEST_SOLVED), set()
    for recap, lines in turns("dorasure", "expert", Happened.TURN_BEGAN):
        for line in (line for line in lines if line.event.kind in kinds):
            assert line.sentence in recap
            found.add(line.event.kind)
    assert found == set(kinds)


@pytest.mark.parametrize(
    ("table", "kinds", "causes"),
    [
        ("dorasure", [Happened.DIED], ["on an adventure", "in an attack", "in a rampage"]),
        (
            "winter-3-rulebook",
            [Saw.DIED, Saw.HELPLESS_DIED, Saw.EXILED],
            ["bitten", "overrun", "of frostbite", "is exiled"],
        ),
    ],
)
def test_the_end_lists_each_death_with_its_cause_and_each_exile(table, kinds, causes):
    told = ""
    for seed in range(20):
        last = finished(seated(game_at(table), seed, "random")).state
        lost = [event.seat for event in last.events(NOBODY) if event.kind in kinds]
        assert [fact.seat for fact in losses(last)] == lost
        told += " ".join(fact.text for fact in losses(last))
    assert [cause for cause in causes if cause not in told] == []
    assert not re.search(r"dies( at the [\w ]+)?\.", told.replace("dies at the first", ""))
