"""What a finished game is reported by."""

from turncoat.compiler.language import entry
from turncoat.compiler.records import Record, i16
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.state import Ending, State

OUTCOMES = ("objective met", "morale lost", "out of time", "two exiles", "no fuel")


class Summary(Record):
    """`colony` says that the main objective was met, and `objective` which it was.

    `sabotage` counts the cards that the betrayer gave to crises which they did not match, and
    `first_sabotage_round` is 0 if there was none. `right_exiles` is 1 if the betrayer was exiled.
    """

    outcome: i16
    colony: i16
    objective: i16
    rounds: i16
    morale: i16
    traitor_present: i16
    traitor_won: i16
    right_exiles: i16
    wrong_exiles: i16
    sabotage: i16
    first_sabotage_round: i16
    traitor_claims: i16
    traitor_lies: i16
    crises_failed: i16
    deaths: i16
    starvation: i16
    crossroads: i16


@entry
def summarise(state: State, content: Content, summary: Summary) -> None:
    summary.outcome, summary.objective = state.ending, state.objective
    summary.colony = 1 if state.ending == Ending.OBJECTIVE_MET else 0
    summary.rounds, summary.morale = state.round, state.morale
    summary.deaths, summary.starvation = state.deaths, state.starvation
    summary.crossroads = content.crossroads_count - state.crossroads.count
    summary.right_exiles = count_exiles(state, True)
    summary.wrong_exiles = count_exiles(state, False)
    summary.crises_failed = 0
    for index in range(state.round):
        summary.crises_failed += 1 if state.history[index].failed else 0
    for seat in range(state.players):
        player = state.seats[seat]
        if player.secrets.betrayer:
            summary.traitor_present, summary.traitor_won = 1, 1 if player.won else 0
            summary.sabotage = player.secrets.sabotage
            summary.first_sabotage_round = player.secrets.first_sabotage_round
            summary.traitor_claims, summary.traitor_lies = (
                player.conduct.claims,
                player.secrets.lies,
            )
