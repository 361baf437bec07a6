"""Help for a person: what the options mean, how moves are listed, and what can be taken back."""

from collections.abc import Iterator, Sequence
from typing import Any

from turncoat.compiler.language import nth_bit
from turncoat.core.events import Event, SeenEvent
from turncoat.core.guide import Check, Fact, Guide, Misdeed, MoveLabel, Objective
from turncoat.dead_of_winter.actions import TOP_CLAIM, Act, split
from turncoat.dead_of_winter.bots.veteran.style import STYLES, settings
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dead_of_winter.pack import WinterPack
from turncoat.dead_of_winter.rules.board import clockwise
from turncoat.dead_of_winter.rules.crisis import is_true
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.text.answers import answer_note
from turncoat.dead_of_winter.text.misdeeds import misdeed
from turncoat.dead_of_winter.text.narration import counted, player
from turncoat.dead_of_winter.text.objectives import MAIN, main_objective, own_objective, verdict
from turncoat.dead_of_winter.text.recap import losses, recap
from turncoat.dead_of_winter.text.risks import risk
from turncoat.dead_of_winter.text.skipped import skipped
from turncoat.dead_of_winter.text.wording import Wording
from turncoat.dead_of_winter.vocabulary import Symbol, word

CHOICES: dict[str, dict[Any, str]] = {
    "rules": {
        "wiki": "As a fan's summary gives them: survivors are tougher, and cards worth more.",
        "rulebook": "As digests of the publisher's rulebook give them: a harsher winter.",
    },
    "revision": {
        2: "The current rules.",
        1: "Earlier rules, with no speeches before a vote, kept so that results can be repeated.",
        0: "The earliest rules, with fewer crossroads cards too.",
    },
    "mode": {
        "standard": "Each player has a secret objective, and wins or loses alone.",
        "cooperative": "No secrets and no betrayer, but the objective's hard side.",
    },
    "hardcore": {
        False: "The main objective's normal side.",
        True: "The main objective's hard side, still with secret objectives.",
    },
    "betrayer": {
        "dealt": "Left to the deal: a little under half of all games have one.",
        "likely": "Fewer loyal objectives are shuffled in, so most games have one.",
        "always": "One player is sure to be the betrayer, and everyone knows it.",
        "never": "Everyone is loyal, but must still meet a secret objective.",
    },
    "talk": {
        True: "Players may say what they gave to a crisis, and whom they suspect. They may lie.",
        False: "Only deeds speak.",
    },
}

# For each family of a turn's actions: its group, the group's key, and its own short text if fixed.
LABELS = {
    Act.MOVE: ("Move", "m", ""),
    Act.ATTACK: ("Attack", "a", ""),
    Act.SEARCH: ("Search", "s", ""),
    Act.ABILITY: ("Ability", "y", ""),
    Act.ITEM: ("Play", "p", ""),
    Act.EQUIP: ("Cards", "c", "equip"),
    Act.HAND_OFF: ("Cards", "c", "hand off"),
    Act.CONTRIBUTE: ("Cards", "c", "to crisis"),
    Act.DONATE: ("Cards", "c", "to objective"),
    Act.BARRICADE: ("Barricade", "b", ""),
    Act.CLEAN: ("Work", "w", "clean waste"),
    Act.ATTRACT: ("Work", "w", "attract zombies"),
    Act.FEED_DIE: ("Dice", "d", "raise"),
    Act.DIE: ("Dice", "d", ""),
    Act.REQUEST: ("Request", "r", ""),
    Act.CLAIM: ("Say", "t", ""),
    Act.SUSPECT: ("Suspect", "u", ""),
    Act.ASSAULT: ("Confront", "f", "attack"),
    Act.CALL_VOTE: ("Confront", "f", "call a vote"),
    Act.PASS: ("Finish", "e", "End the turn"),
}

FORESEEABLE = {
    Saw.PLAYED,
    Saw.USED,
    Saw.SPENT_DIE,
    Saw.CHANGED_DIE,
    Saw.NOISE,
    Saw.BARRICADE,
    Saw.ATTRACTED,
    Saw.KILLED,
}
"""The events that follow from a player's own choice and what lies in plain view."""

NOTABLE = {
    Saw.ROUND,
    Saw.DIED,
    Saw.ASSAULT,
    Saw.ACCUSED,
    Saw.EXILED,
    Saw.CRISIS,
    Saw.MORALE,
    Saw.OVERRUN,
    Saw.ENDED,
}


class WinterGuide(Guide):
    title = "Dead of Winter"
    blurb = "Keep the colony alive through the winter. One of you may want it to fall."
    traitor = "betrayer"
    no_misdeeds = "Nobody lied about a crisis, or put a bad card on one."
    shortcuts = (Act.EQUIP, Act.CONTRIBUTE, Act.DONATE)

    def __init__(self, pack: WinterPack, options: WinterOptions, content: Content) -> None:
        self.pack, self.options, self.content = pack, options, content
        self.words = Wording(pack, content)

    def choices(self, option: str) -> dict[Any, str]:
        if option != "objective":
            return CHOICES.get(option, {})
        number = {name: number for number, name in self.words.objectives.items()}
        needs = {name: self._task(number[name.replace("-", " ")]) for name in self.pack.objectives}
        return needs | {"random": "Drawn as the game is dealt."}

    def baselines(self) -> dict[str, str]:
        styles = {"veteran": None} | {f"veteran:{style}": style for style in STYLES}
        return {name: settings(style)["description"] for name, style in styles.items()}

    def idle_options(self) -> dict[str, str]:
        if not self.options.cooperative:
            return {}
        return {
            "betrayer": "A cooperative game has no betrayer.",
            "hardcore": "A cooperative game is always on the hard side.",
        }

    def objectives(self, view: State, seat: int) -> list[Objective]:
        own = [] if self.options.cooperative else [own_objective(view, self.words, seat)]
        return [main_objective(view, self.words), *own]

    def to_do(self, view: State, seat: int) -> list[Check]:
        """The main objective is spelled out."""
        main = [check for check in main_objective(view, self.words).checks if not check.met]
        lacking = super().to_do(view, seat)
        return [
            part for each in lacking for part in (main if each.text == MAIN and main else [each])
        ]

    def verdict(self, state: State, seat: int) -> str:
        return verdict(state, self.words, seat)

    def status(self, view: State, seat: int) -> list[str]:
        bans = {
            f"Nobody may move for {counted(view.no_moves, 'round')}": view.no_moves,
            f"Food cannot raise dice for {counted(view.no_feeding, 'round')}": view.no_feeding,
            "In exile: no colony, no crisis cards and no vote": view.seats[seat].exiled,
        }
        return [ban for ban, applies in bans.items() if applies]

    def on_turn(self, view: State) -> int:
        return view.turn.seat

    def skipped(self, state: State, action: int, seats: int) -> Iterator[tuple[State, int]]:
        return skipped(state, self.words, action, seats)

    def label(self, view: State, action: int) -> MoveLabel:
        if top(view).kind not in (Do.TURN, Do.SPEAK):
            notes = answer_note(view, self.words, action), risk(view, self.words, action)
            return MoveLabel(note="; ".join(filter(None, notes)))
        act, number = split(action)
        group, key, text = LABELS[act]
        if act == Act.PASS and top(view).kind == Do.SPEAK:
            return MoveLabel(group, key, order=len(LABELS))
        if act == Act.HAND_OFF and self.content.profile.equipment_on_request:
            text = "hand off or ask"
        unused = sum(view.seats[view.seat].dice) if act == Act.PASS else 0
        note = f"{unused} {'die' if unused == 1 else 'dice'} unused" if unused else ""
        if act == Act.CLAIM:
            note = "true" if is_true(view, self.content, view.seat, number) else "a lie"
        text = text or self._member(view, act, number)
        return MoveLabel(group, key, text, note, list(LABELS).index(act))

    def can_cancel(self, after: State, events: Sequence[Event]) -> bool:
        """A finished action has met the crossroads card or not, and either is news."""
        half_made = top(after).kind not in (Do.TURN, Do.VOTE)
        return half_made and all(event.kind in FORESEEABLE for event in events)

    def misdeed(self, before: State, after: State, events: Sequence[Event]) -> Misdeed | None:
        return misdeed(before, after, events, self.words)

    def is_notable(self, event: Event) -> bool:
        return event.kind in NOTABLE

    def recap(self, view: State, events: Sequence[SeenEvent]) -> list[Fact]:
        return recap(view, events, self.words)

    def losses(self, events: Sequence[SeenEvent]) -> list[Fact]:
        return losses(events, self.words)

    def _task(self, number: int) -> str:
        objective = self.content.objectives[number]
        goal = self.words.goal(objective.goal, objective.rounds)
        if not goal.startswith("survive"):
            goal = f"by the end of round {objective.rounds}, it needs {goal}"
        notes = self.words.objective_notes(number)
        return " ".join(f"{part.capitalize()}." for part in (goal, *notes))

    def _member(self, view: State, act: Act, number: int) -> str:
        if act == Act.ITEM:
            return self.words.items[number]
        if act == Act.BARRICADE:
            return self.words.entrance(number).removeprefix("the ").removeprefix("colony entrance ")
        if act == Act.DIE:
            return f"use {number + 1}"
        if act == Act.REQUEST:
            return word(Symbol(number))
        if act == Act.CLAIM:
            return f"“worth {number}{'+' * (number == TOP_CLAIM)}”" if number else "“I cannot help”"
        if act == Act.SUSPECT:
            return player(clockwise(view, view.seat, number) if number else NONE)
        return self.words.survivors[nth_bit(view.seats[view.seat].party, number)]
