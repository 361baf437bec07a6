"""What the games tell a person agrees with what their rules then do."""

import re
from collections import Counter

import numpy as np
import pytest

from tests.play.sessions import action_for, decisions, finished, offering, seated, until
from tests.tables import game_at
from turncoat import Game
from turncoat.core.engine import Role
from turncoat.dead_of_winter.rules.crisis import pile_worth
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.battle import attack_result
from turncoat.dorasure.text.chances import battle_table
from turncoat.evaluation.summaries import summary_of
from turncoat.play.debrief import misdeeds, verdicts
from turncoat.play.session import stepped

TRIALS = 1500


def games(table, count, others):
    for seed in range(count):
        session = finished(seated(game_at(table), seed, others))
        yield list(session.replay().states(session.game))


@pytest.mark.parametrize("table", ["winter-3-rulebook", "winter-5-betrayed"])
@pytest.mark.parametrize("others", ["random", "expert"])
def test_a_seat_has_won_exactly_if_its_checklist_is_ticked(table, others):
    for *_, last in games(table, 12, others):
        for seat, (reward, verdict) in enumerate(zip(last.rewards(), verdicts(last), strict=True)):
            checks = last.game.narrator.objectives(last.record, seat)[-1].checks
            assert all(check.met for check in checks) == reward
            assert verdict.startswith("Met: " if reward else "Missed: ")


def test_every_lie_and_sabotage_of_the_betrayer_is_found_at_its_step():
    total = Counter()
    for states in games("winter-5-betrayed", 12, "random"):
        traitor, summary = states[0].roles().index(Role.TRAITOR), summary_of(states[-1])[1]
        found = [moment for moment in misdeeds(states) if moment.seat == traitor]
        kinds = Counter(moment.kind for moment in found)
        assert (kinds["lie"], kinds["sabotage"]) == (summary["traitor_lies"], summary["sabotage"])
        assert all(states[moment.step].seat == traitor for moment in found)
        total += kinds
    assert set(total) == {"lie", "sabotage", "accusation", "attack"}


def test_whether_a_betrayer_is_at_large_is_unknown_until_the_end():
    game = Game("dead-of-winter", betrayer="never")
    session = until(game, lambda session: "Betrayers not in exile" in session.view().text)
    assert "[?] Betrayers not in exile: exactly 0 (unknown)" in session.view().text
    assert "[x] Betrayers not in exile: exactly 0 (now 0)" in finished(session).view().text


@pytest.mark.parametrize("table", ["dorasure", "winter", "winter-3-rulebook"])
def test_moves_of_one_group_differ_and_each_group_has_its_own_key(table):
    for session in decisions(seated(game_at(table), 1), "random"):
        view = session.view()
        labels = [view.game.narrator.label(view.record, action) for action in view.legal_actions]
        grouped = [label for label in labels if label.group]
        assert len({(label.group, label.text) for label in grouped}) == len(grouped)
        keys = {label.key for label in grouped} - {"h"}
        assert len(keys) == len({label.group for label in grouped})


def test_a_card_says_beforehand_what_it_would_do_to_the_crisis():
    session = until(game_at("winter"), offering("Put a card on the crisis", "Play starting junk"))
    state, game = stepped(session.state, action_for(session, "Put a card")), session.game
    notes = set()
    for action in state.legal_actions():
        verb, _, amount = game.narrator.label(state.view().record, action).note.split()
        before, after = (s.record for s in (state, stepped(state, action)))
        totals = [pile_worth(r, game.content, r.seats[0].given) for r in (before, after)]
        assert totals[1] - totals[0] == {"helps": 1, "harms": -1}[verb] * int(amount)
        notes.add(verb)
    assert notes == {"helps", "harms"}


def outcomes(session, action, kinds):
    """The first event of these kinds in each of many futures, where nobody spends anything more."""
    names = session.game.action_names
    for seed in range(TRIALS):
        state = stepped(session.state.resample(0, seed), action)
        while not (found := [event for event in state.latest_events() if event.kind in kinds]):
            legal = state.legal_actions()
            state.step(next((a for a in legal if names[a] == "stay_out"), legal[0]))
        yield found[0]


def percentages(session, action):
    note = session.game.narrator.label(session.view().record, action).note
    return [int(number) / 100 for number in re.findall(r"(\d+)%", note)]


def test_a_challenge_succeeds_as_often_as_its_odds_say():
    def doubtful(session):
        challenges = offering("Challenge")(session)
        return challenges and 0.2 < percentages(session, action_for(session, "Challenge"))[0] < 0.8

    session = until(game_at("dorasure"), doubtful)
    action = action_for(session, "Challenge")
    ends = outcomes(session, action, (Happened.QUEST_SOLVED, Happened.QUEST_FAILED))
    solved = np.mean([event.kind == Happened.QUEST_SOLVED for event in ends])
    assert solved == pytest.approx(percentages(session, action)[0], abs=0.04)


def test_the_battles_table_has_the_odds_of_the_attack_with_any_help():
    def attacks(session):
        record = session.state.record
        return record.battle and record.turn == 0 and offering("Spend nothing and roll")(session)

    game = Game("dorasure", heroes=["prince", "paladin", "gladiator"])
    session = until(game, attacks)
    action = action_for(session, "Spend nothing and roll")
    results = [attack_result(False, e.a) for e in outcomes(session, action, [Happened.ATTACKED])]
    rows = dict.fromkeys(attack_result(False, total) for total in range(-1, 6))
    table = battle_table(session.view().record, game.content)
    assert [row.totals for row in table] == ["-1 or less", "0", "1 to 2", "3", "4", "5 or more"]
    shares = [results.count(row) / TRIALS for row in rows]
    assert [row.chance for row in table] == pytest.approx(shares, abs=0.04)
    assert percentages(session, action)[0] == pytest.approx(sum(shares[3:]), abs=0.04)
