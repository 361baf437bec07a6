"""Objectives as checklists, and why a player won or lost."""

from turncoat.core.guide import Check, Objective
from turncoat.dead_of_winter.content import Goal
from turncoat.dead_of_winter.rules.goals import gap, main_objective_met, measure, own_goals
from turncoat.dead_of_winter.state import Ending, State
from turncoat.dead_of_winter.text.narration import ENDINGS
from turncoat.dead_of_winter.text.wording import Wording
from turncoat.dead_of_winter.vocabulary import Measure

MAIN = "The main objective"


def main_objective(view: State, words: Wording) -> Objective:
    objective = words.content.objectives[view.objective]
    title = f"Main objective: {words.objectives[view.objective]}"
    note = _sentence("; ".join(words.objective_notes(view.objective)))
    checks = _needs(view, words, view.first_player, objective.goal, objective.rounds)
    return Objective(title, checks, note)


def own_objective(view: State, words: Wording, seat: int) -> Objective:
    """All that a seat needs to win. `view` must show its hand."""
    player, content = view.seats[seat], words.content
    goals = [content.goals[index] for index in own_goals(view, seat)]
    checks = []
    if player.exiled and content.objectives[view.objective].exiles_leave:
        checks.append(Check("Stay out of exile", "exiled", False))
    if goals[0].main:
        met = (
            view.ending == Ending.OBJECTIVE_MET if view.done else main_objective_met(view, content)
        )
        checks.append(Check(MAIN, "met" if met else "not met", bool(met)))
    if goals[0].collapse:
        checks.append(Check("Morale at 0", f"now {view.morale}", view.morale <= 0))
    checks += [check for goal in goals for check in _needs(view, words, seat, goal)]
    role = "the betrayer" if player.secrets.betrayer else "loyal"
    title = f"Secret objective: {role}{', in exile' * player.exiled}"
    strict = any(goal.no_starting_cards for goal in goals)
    return Objective(title, checks, "Starting cards do not count." * strict)


def verdict(state: State, words: Wording, seat: int) -> str:
    if words.content.cooperative:
        return _sentence(ENDINGS[state.ending])
    checks = own_objective(state, words, seat).checks
    missed = [f"{_lowered(check.text)} ({check.progress})" for check in checks if not check.met]
    if missed:
        return f"Missed: {'; '.join(missed)}."
    return f"Met: {'; '.join(_lowered(check.text) for check in checks)}."


def _needs(view: State, words: Wording, seat: int, goal: Goal, rounds: int = 0) -> list[Check]:
    checks = []
    for need in list(goal.needs)[: goal.count]:
        text = words.need(need, rounds).capitalize()
        count = measure(view, words.content, seat, need, not goal.no_starting_cards)
        # Until the end, that count only says that no betrayer has been caught.
        if need.measure == Measure.BETRAYER_AT_LARGE and count and not view.done:
            checks.append(Check(text, "unknown", None))
        else:
            progress = f"{count} left" if need.measure == Measure.ROUNDS_LEFT else f"now {count}"
            checks.append(Check(text, progress, bool(gap(view, need, count) == 0)))
    return checks


def _sentence(text: str) -> str:
    return f"{text.capitalize()}." if text else ""


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]
