"""No card is given, no ally harmed and no hero risked before the person has seen which, and how."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest

from tests.play.sessions import action_for, decisions, offering, seated, until
from tests.tables import game_at
from turncoat import Game
from turncoat.adapters.text import moves
from turncoat.dead_of_winter.events import Saw
from turncoat.dorasure.events import Happened
from turncoat.errors import InputError
from turncoat.play.session import stepped

CARDS = (Saw.CONTRIBUTION, Saw.UNEQUIPPED, Saw.DONATED, Saw.PLAYED, Saw.HANDED, Saw.OFFERED_ITEM)
TRIALS = 600


def shown(session, action):
    view = session.view()
    return f"{moves(view)[action]}: {view.game.narrator.label(view.record, action).note}"


def presses(game, seed):
    """A random person's game: for each step, the words pressed in this action, and the events."""
    session, random, words = seated(game, seed), np.random.default_rng(seed), []
    while not session.state.done:
        heard = len(session.story)
        if session.agent_decides:
            words = []
            session.advance()
        else:
            words = words if session.can_cancel else []
            words.append(shown(session, action := int(random.choice(session.view().legal_actions))))
            session.act(action)
        yield " ".join(words), [line.event for line in session.story[heard:]]
    assert bytes(session.replay().verify(game).record) == bytes(session.state.record)


@pytest.mark.parametrize("rules", ["wiki", "rulebook"])
def test_each_card_victim_and_exposure_was_named_by_a_press(rules):
    game, found = Game("dead-of-winter", rules=rules, players=3), Counter()
    names = game.narrator.words
    for words, events in (step for seed in range(25) for step in presses(game, seed)):
        for last, event in zip([None, *events], events if words else [], strict=False):
            if event.kind in (Saw.CROSSROADS, Saw.CHOSE, Saw.TURN, Saw.COLONY_PHASE, Saw.EXILED):
                break
            if event.kind in CARDS and event.seat == 0 and "Take " not in words:
                wanted = names.items[game.content.cards[event.a].item]
            elif event.kind == Saw.ASSAULT:
                wanted = f"Attack the {names.survivors[event.b]}"
            elif event.kind == Saw.EXPOSED:
                wanted = "% to die"
            elif event.kind == Saw.DIED and last and last.kind == Saw.OVERRUN:
                wanted = f"kills the {names.survivors[event.a]}"
            else:
                continue
            assert wanted in words
            found[event.kind] += 1
    assert {Saw.CONTRIBUTION, Saw.PLAYED, Saw.ASSAULT, Saw.EXPOSED} <= set(found)
    assert found[Saw.DIED] or not game.content.profile.attract_overruns


@pytest.mark.parametrize("table", ["dorasure", "dorasure-5"])
def test_each_roll_of_a_heros_own_turn_follows_a_press_that_gave_its_odds(table):
    unfunded, turn, seen = 0, None, False
    for words, events in (step for seed in range(12) for step in presses(game_at(table), seed)):
        seen |= "Spend" in words and "%" in words
        for event in events:
            if event.kind == Happened.TURN_BEGAN:
                turn, seen = event.seat, False
            elif event.kind == Happened.CHECK_ROLLED and event.seat == turn == 0:
                assert seen
                unfunded += words.count("Spend nothing and roll")
    assert unfunded > 20


def test_the_only_card_is_asked_for_and_can_be_kept():
    def last_card(session):
        return session.state.record.seats[0].hand.count == 1 and offering("Put a card")(session)

    session = until(game_at("winter"), last_card)
    before, actions = session.state, list(session.actions)
    begin = action_for(session, "Put a card")
    session.act(begin)
    [card] = session.view().legal_actions
    assert re.fullmatch(r"Put .+ on the crisis: (helps|harms) by \d", shown(session, card))
    with pytest.raises(InputError, match="illegal"):
        session.act(begin)
    assert session.actions == actions
    session.cancel()
    assert session.state is before
    for action in (begin, card):
        session.act(action)
    assert session.actions == [*actions, begin]
    assert bytes(session.state.record) == bytes(stepped(before, begin).record)


def chance(words, of):
    found = re.search(rf"(\d+)% {of}", words)
    return int(found[1]) / 100 if found else 0


def before(events, ends):
    return list(itertools.takewhile(lambda event: event.kind not in ends, events))


def futures(session, action, ends):
    """The events up to one of `ends` in many futures, where heroes spend only to defend."""
    names = session.game.action_names
    for seed in range(TRIALS):
        state = stepped(session.state.resample(0, seed), action)
        events = state.events()[len(session.view().all_events) :]
        while not (state.done or any(event.kind in ends for event in events)):
            legal = state.legal_actions()
            passive = (a for a in reversed(legal) if names[a].startswith(("stay_out", "defend")))
            state.step(next(passive, legal[0]))
            events += state.latest_events()
        yield before(events, ends)


def frequency(futures, *kinds):
    own = ([e for e in events if e.kind in kinds and e.seat == 0] for events in futures)
    return pytest.approx(np.mean([bool(found) for found in own]), abs=0.06)


def offered(game, pattern, guide="greedy"):
    def matching(session):
        return [a for a in session.view().legal_actions if re.search(pattern, shown(session, a))]

    session = until(game, matching, guide=guide)
    return session, matching(session)[0]


@pytest.mark.parametrize(
    ("pattern", "success", "event"),
    [
        (r"^Challenge.* [2-7]\d% to die", "(?:to succeed|alone)", Happened.QUEST_SOLVED),
        (r"^(Move|Stay).*adventure.* to die", "XP", Happened.XP_GAINED),
        (r"^Spend nothing.*wound the dragon, [3-9]\d% to die", "to wound", Happened.DRAGON_DAMAGED),
        (r"^Turn a die worth -1", "to wound", Happened.DRAGON_DAMAGED),
    ],
)
def test_a_hero_succeeds_and_dies_as_often_as_the_move_says(pattern, success, event):
    session, action = offered(Game("dorasure", heroes=["hunter", "paladin", "ninja"]), pattern)
    words = shown(session, action)
    ends = list(futures(session, action, (Happened.TURN_BEGAN, Happened.RAMPAGED)))
    assert chance(words, success) == frequency(ends, event)
    assert chance(words, "to die") == frequency(ends, Happened.DIED)


def test_a_challenge_whose_first_blow_kills_says_so():
    session, action = offered(game_at("dorasure"), "^Challenge.* 1 damage first", "expert")
    hero = session.state.record.heroes[0]
    hero.life, hero.resource, hero.gold = 1, 0, 0
    assert ": 0% to succeed; its first blow of 1 kills you" in shown(session, action)
    kinds = [event.kind for event in next(futures(session, action, [Happened.DIED]))]
    assert (kinds[-1], Happened.CHECK_ROLLED in kinds) == (Happened.DAMAGED, False)


@pytest.mark.parametrize("pattern", [r"^Go to.* 8% to die", r"^Kill one.* [1-9]\d% to die"])
def test_a_survivor_dies_of_exposure_as_often_as_the_move_says(pattern):
    session, action = offered(game_at("winter-3-rulebook"), pattern, "random")
    states = (stepped(session.state.resample(0, seed), action) for seed in range(TRIALS))
    ends = [before(state.latest_events(), [Saw.CROSSROADS]) for state in states]
    assert chance(shown(session, action), "to die") == frequency(ends, Saw.DIED)


def test_a_claim_is_marked_as_the_lie_or_the_truth_that_it_would_be():
    notes = Counter()
    for session in decisions(seated(game_at("winter"), 1), "random"):
        for action in (a for a, text in moves(session.view()).items() if "crisis are" in text):
            before, after = session.state.record, stepped(session.state, action).record
            lies = after.seats[0].secrets.lies > before.seats[0].secrets.lies
            notes[shown(session, action).rpartition(": ")[2], lies] += 1
    assert set(notes) == {("true", False), ("a lie", True)}
