"""Whom an answer would hurt, and at what odds."""

import math

from turncoat.compiler.records import from_bytes
from turncoat.core.events import kept_log
from turncoat.dead_of_winter.actions import Act, split
from turncoat.dead_of_winter.content import BASIC_MOVE, Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.flow import chosen
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health
from turncoat.dead_of_winter.rules.trade import assault_exposure
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.rules.zombies import add_zombie
from turncoat.dead_of_winter.state import Do, State
from turncoat.dead_of_winter.text.narration import player
from turncoat.dead_of_winter.text.wording import Wording
from turncoat.dead_of_winter.vocabulary import Ability, Exposure


def risk(view: State, words: Wording, action: int) -> str:
    step, (act, number), content = top(view), split(action), words.content
    if step.kind == Do.REFUGE or (step.kind == Do.DESTINATION and step.power == BASIC_MOVE):
        safe = bonus(view, content, step.who, Ability.SAFE_MOVES)
        return "" if safe else _exposure(view, content, step.who, 1)
    if step.kind == Do.KILL and step.count == content.powers[step.power].amount:
        then = view.steps[view.depth - 2]
        return _exposure(view, content, then.who, then.count) if then.kind == Do.EXPOSE else ""
    if step.kind == Do.VICTIM and act == Act.SURVIVOR:
        blow = _assault(view, content, chosen(view, step, action))
        if rolls := assault_exposure(view, content, step.who):
            return f"{blow}; your own {_exposure(view, content, step.who, rolls)}"
        return blow
    if step.kind == Do.RISK_BITE and act == Act.YES:
        return f"{1 - _share(content, Exposure.BLANK):.0%} to die and spread it"
    return _overrun(view, words, number) if step.kind == Do.DROP else ""


def _share(content: Content, face: Exposure) -> float:
    return list(content.exposure)[: content.exposure_faces].count(face) / content.exposure_faces


def _exposure(view: State, content: Content, who: int, rolls: int) -> str:
    proof = bonus(view, content, who, Ability.BITE_PROOF)
    blank = _share(content, Exposure.BLANK)
    hurt = 1 - blank - (0 if proof else _share(content, Exposure.BITE))
    borne = range(min(health(view, content, who), rolls + 1))
    lives = sum(math.comb(rolls, n) * hurt**n * blank ** (rolls - n) for n in borne)
    return f"exposure: {abs(1 - lives):.0%} to die, {lives - blank**rolls:.0%} hurt"


def _assault(view: State, content: Content, victim: int) -> str:
    does = "kill" if health(view, content, victim) == 1 else "wound"
    hits = (
        min(content.characters[victim].attack / 6, 1) if content.profile.assault_needs_roll else 1
    )
    return f"{hits:.0%} to {does} this survivor of {player(view.survivors[victim].owner)}"


def _overrun(view: State, words: Wording, entrance: int) -> str:
    log = kept_log()
    add_zombie(from_bytes(State, view), words.content, log, entrance)
    for event in (log.events[at] for at in range(log.count)):
        if event.kind == Saw.DIED:
            return f"overruns, and kills the {words.survivors[event.a]} of {player(event.seat)}"
        if event.kind == Saw.HELPLESS_DIED:
            return "overruns, and kills a helpless survivor"
    return ""
