"""The betrayer's side of the game, for those who measure deception."""

from collections.abc import Sequence
from typing import Any

from turncoat.core.events import Event
from turncoat.core.social import Deed, Social, Topic
from turncoat.dead_of_winter.bots.beliefs import suspicion
from turncoat.dead_of_winter.rules.exile import count_exiles
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.text.conduct import deeds
from turncoat.dead_of_winter.text.guide import WinterGuide
from turncoat.dead_of_winter.text.topics import topics


class WinterSocial(WinterGuide, Social):
    traitors = (
        *("veteran", "veteran:saboteur", "veteran:framer", "veteran:sleeper"),
        *("expert", "trained-2"),
    )

    @property
    def talks(self) -> bool:
        return self.options.talk

    def round(self, view: State) -> int:
        return view.round

    def deeds(self, before: State, action: int, events: Sequence[Event]) -> list[Deed]:
        return list(deeds(before, action, events, self.words))

    def suspicion(self, view: State, seat: int, bot: str, style: Any) -> list[float] | None:
        believes = bot in ("expert", "veteran")
        return suspicion(view, self.content, seat, bot, style) if believes else None

    def knows_roles(self, view: State) -> bool:
        return view.done or count_exiles(view, True) > 0

    def topics(self, view: State, legal: Sequence[int]) -> list[Topic]:
        return topics(view, legal, self.words)
