"""Help for a person: what the options mean, the party's progress, and each move's odds."""

from collections.abc import Iterator, Sequence
from typing import Any

from turncoat.core.events import Event, SeenEvent
from turncoat.core.guide import Check, Fact, Guide, MoveLabel, Objective
from turncoat.dorasure.actions import Action, split
from turncoat.dorasure.board import SITES, Board, Terrain
from turncoat.dorasure.content import Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.options import DorasureOptions
from turncoat.dorasure.pack import DorasurePack
from turncoat.dorasure.rules.heroes import values
from turncoat.dorasure.state import Purpose, Question, State, Tile, rewards_taken
from turncoat.dorasure.text import chances, recap
from turncoat.dorasure.text.narration import ENDINGS, Names
from turncoat.dorasure.text.rulebook import EASY, ERRATA, hero_in_words
from turncoat.dorasure.text.skipped import skipped

CHOICES: dict[str, dict[Any, str]] = {
    "difficulty": {
        "normal": "The dragon at full strength. A bad attack can kill the hero who makes it.",
        "easy": f"{EASY.strip()} Bad attacks hurt less.",
    },
    "rules": {
        "article": "As a published article on the game gives them.",
        "errata": f"With the publisher's corrections. {ERRATA}",
    },
}

# The groups of destinations: each one's name, key and order.
BY_A_QUEST = "Quests", "q", 1
GROUPS = {
    Terrain.PLAINS: ("Plains", "p", 2),
    Terrain.FOREST: ("Forest", "f", 3),
    Terrain.TOWN: ("Shelter", "s", 4),
    Terrain.VILLAGE: ("Shelter", "s", 4),
    Terrain.ROAD: ("Road", "r", 5),
}

FORESEEABLE = {Happened.MOVED, Happened.PRAYED, Happened.REGAINED, Happened.CHALLENGED}
"""The events that follow from a player's own choice and what lies in plain view."""


class DorasureGuide(Guide):
    title = "DORASURE"
    blurb = "Cooperative. Race across the map, solve quests and slay the dragon together."

    def __init__(self, pack: DorasurePack, options: DorasureOptions, content: Content) -> None:
        self.pack, self.options, self.content = pack, options, content
        self.board = Board.parse(pack.map.rows)
        self.names = Names(
            heroes=[hero.title or key for key, hero in pack.heroes.items()],
            quests=[quest.title or key for key, quest in pack.quests.items()],
            board=self.board,
        )

    def choices(self, option: str) -> dict[Any, str]:
        if option == "heroes":
            return {name: hero_in_words(name, hero) for name, hero in self.pack.heroes.items()}
        return CHOICES.get(option, {})

    def objectives(self, view: State, seat: int) -> list[Objective]:
        life, last, taken = self.pack.dragon.life, self.pack.gauge.last, rewards_taken(view)
        wounds = view.dragon_damage
        slay = Check("Wound the dragon", f"{min(wounds, life)} of {life}", wounds >= life)
        if view.battle:
            return [Objective("Slay the dragon", [slay])]
        quests = Check("Solve the quests", f"{taken} of {SITES}", taken == SITES)
        note = (
            f"The battle begins when all are solved, or in {last - view.gauge} more of the gauge."
        )
        return [Objective("Slay the dragon", [quests, slay], note)]

    def verdict(self, state: State, seat: int) -> str:
        return ENDINGS[state.outcome]

    def status(self, view: State, seat: int) -> list[str]:
        hero = view.heroes[seat]
        now, dice = values(self.content, hero), [str(face) for face in view.move_dice if face]
        facts = {
            f"{self.names.heroes[hero.sheet]}: life {hero.life}/{now.life}": True,
            f"resources {hero.resource}/{now.resource_cap}": now.resource_cap,
            f"gold {hero.gold}": hero.gold,
            f"dice {', '.join(dice)}": dice and seat == view.turn,
            f"gauge {view.gauge}/{self.pack.gauge.last}": not view.battle,
        }
        return [fact for fact, applies in facts.items() if applies]

    def on_turn(self, view: State) -> int:
        return view.turn

    def skipped(self, state: State, action: int, seats: int) -> Iterator[tuple[State, int]]:
        return skipped(state, self.content, action, seats)

    def label(self, view: State, action: int) -> MoveLabel:
        kind, number = split(action)
        if kind != Action.MOVE_TO:
            return MoveLabel(note=self._odds(view, kind, number))
        terrain, sites = self.board.terrain[number], self.sites_beside(view, number)
        group, key, order = BY_A_QUEST if sites else GROUPS[terrain]
        details = {
            "stay": number == view.heroes[view.turn].place,
            terrain.name.lower(): sites or group == "Shelter",
            "burning": number == self.board.belk and view.belk_burns,
            f"site {' and '.join(map(str, sites))}": sites,
        }
        detail = ", ".join(words for words, applies in details.items() if applies)
        odds = chances.arrival_odds(view, self.content, number)
        return MoveLabel(group, key, self.board.name(number), odds, order, detail)

    def can_cancel(self, after: State, events: Sequence[Event]) -> bool:
        """A step that does nothing visible is an answer, such as to spend nothing."""
        sets_out = after.question == Question.BOOST and after.check.purpose == Purpose.ADVENTURE
        return bool(events or sets_out) and all(event.kind in FORESEEABLE for event in events)

    def is_notable(self, event: Event) -> bool:
        return event.kind in recap.NOTABLE

    def recap(self, view: State, events: Sequence[SeenEvent]) -> list[Fact]:
        return recap.recap(events, self.names)

    def losses(self, events: Sequence[SeenEvent]) -> list[Fact]:
        return recap.losses(events, self.names)

    def sites_beside(self, view: State, place: int) -> list[int]:
        """The numbers, as on the map, of the unsolved sites next to a hex."""
        near = self.content.map.hexes[place].beside
        return [s + 1 for s in range(SITES) if near >> s & 1 and view.sites[s].tile != Tile.SOLVED]

    def _odds(self, view: State, kind: Action, number: int) -> str:
        content, check, hero = self.content, view.check, view.heroes[view.seat]
        boosted = check.purpose if kind == Action.BOOST else Purpose.NONE
        if kind == Action.CHALLENGE:
            return chances.challenge_odds(view, content, number)
        if kind == Action.ADVENTURE or boosted == Purpose.ADVENTURE:
            return chances.adventure_odds(view, content, number)
        if kind == Action.REROLL or boosted == Purpose.ATTACK:
            totals = chances.attack_totals(view, content, number)
            return chances.attack_odds(view, content, totals, number)
        if Action.KEEP_ROLL <= kind <= Action.SET_PLUS_TO_SIX:
            worth = None if kind == Action.KEEP_ROLL else kind - Action.SET_BLANK_TO_SIX
            return chances.attack_odds(view, content, chances.kept_totals(view, content, worth))
        if kind in (Action.JOIN, Action.STAY_OUT, Action.BOOST):
            party = check.party | (kind == Action.JOIN) << view.seat
            return chances.party_odds(view, content, party, number)
        if kind == Action.DEFEND:
            left = hero.life - hero.harm + number
            return f"leaves {left} life" if left > 0 else "you die"
        return ""
