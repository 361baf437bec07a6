import dataclasses

import turncoat
from turncoat.compiler.language import entry
from turncoat.core.events import Log
from turncoat.dorasure.content import Content
from turncoat.dorasure.engine import ENGINE
from turncoat.dorasure.state import State

usual_reset = ENGINE.reset


@entry
def reset(state: State, content: Content, log: Log) -> None:
    usual_reset(state, content, log)
    for seat in range(state.players):
        state.heroes[seat].gold += 2


turncoat.register(dataclasses.replace(ENGINE, name="rich-dorasure", reset=reset))

rich, usual = (turncoat.Game(name).new(seed=0) for name in ("rich-dorasure", "dorasure"))
assert rich.record.heroes[0].gold == usual.record.heroes[0].gold + 2
