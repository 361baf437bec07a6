"""The game in words."""

from turncoat.core.events import Event
from turncoat.dead_of_winter.actions import ACTION_NAMES
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dead_of_winter.pack import WinterPack
from turncoat.dead_of_winter.state import State


class WinterNarrator:
    def __init__(self, pack: WinterPack, options: WinterOptions, content: Content) -> None:
        self.options = options

    def rules(self) -> str:
        return f"Dead of Winter, {self.options.rules} rules."

    def text(self, view: State, seat: int | None) -> str:
        return f"Round {view.round}, morale {view.morale}, food {view.food}."

    def action(self, view: State, action: int) -> str:
        return ACTION_NAMES[action]

    def event(self, event: Event) -> str:
        return Saw(event.kind).name.lower()
