"""Games with a person in seat 0, played up to the moment that a test needs."""

from tests.tables import game_at
from turncoat.adapters.text import moves
from turncoat.agents.baselines import baseline
from turncoat.evaluation.replay import Replay
from turncoat.play.session import Player, Session


def seated(game, seed, others="expert", role=None):
    agents = [Player(others, baseline(game, others))] * (game.players - 1)
    return Session(game, [Player(), *agents], seed, role)


def decisions(session, guide="expert"):
    """Stop at each of the person's decisions, and then make it as a baseline would."""
    adviser = Player(guide, baseline(session.game, guide))
    while not session.state.done:
        if session.agent_decides:
            session.advance()
        else:
            yield session
            session.act(session.hint(adviser))


def until(game, wanted, seed=0, guide="expert", **seating):
    """The first game that brings the person a decision for which `wanted` holds."""
    for trial in range(seed, seed + 60):
        if found := next(filter(wanted, decisions(seated(game, trial, **seating), guide)), None):
            return found
    raise AssertionError("no game came to that")


def finished(session):
    for _ in decisions(session):
        pass
    return session


def offering(*beginnings):
    """Whether there is a move that begins with each of these words."""

    def holds(session):
        texts = moves(session.view()).values()
        return all(any(text.startswith(words) for text in texts) for words in beginnings)

    return holds


def at_a_turn(least=0):
    def wanted(session):
        many = len(session.view().legal_actions) >= least
        return many and offering("Move the", "Put a card on the crisis", "Play")(session)

    return until(game_at("winter"), wanted)


def played(table, seed=1, agents=None, role=None):
    session = finished(seated(game_at(table), seed, role=role))
    agents = agents or ["trained-1"] * session.game.players
    return Replay.record(session.game, session.seed, session.actions, agents)


def action_for(session, beginning):
    return next(a for a, text in moves(session.view()).items() if text.startswith(beginning))
