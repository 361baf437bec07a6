"""One sentence for each event."""

from dataclasses import dataclass

from turncoat.core.events import NOBODY, Event, SeenEvent
from turncoat.dorasure.board import Board, Terrain
from turncoat.dorasure.events import Happened

REWARDS = ("Dragon's Lair", "Dragon Book", "Dragon-slayer Weapon", "Dragon's Treasure")

DRAGON_ACTIONS = (
    "easy mode cancels it",
    "Belk village burns, and a hero there takes 2",
    "the highest roll is carried to the Town",
    "everyone takes 1",
    "the lowest roll takes 2",
    "the highest roll takes 2",
    "the lowest roll loses all resources but gold",
)
RAMPAGES = (
    "easy mode cancels it",
    "nobody is hurt",
    *["everyone takes 1"] * 2,
    *["the lowest roll takes 2"] * 3,
)
ENDINGS = (
    "The dragon is slain, and everyone wins.",
    "The last hero has fallen, and the dragon wins.",
    "Nobody rolled a 6, so the dead stay dead and the dragon wins.",
)

PLAIN = {
    Happened.TURN_BEGAN: "Turn {a} is player {seat}'s.",
    Happened.GAUGE_ROSE: "The dragon gauge rises to {a}.",
    Happened.SENT_TO_TOWN: "{who} is sent to the Town.",
    Happened.PRAYED: "{who} gives up a move die showing {a}.",
    Happened.RESTED: "{who} rests.",
    Happened.JOINED: "{who} joins the challenge.",
    Happened.STAYED_OUT: "{who} stays out of the challenge.",
    Happened.BOOSTED: "{who} spends {a} to boost the check.",
    Happened.EXTRA_DIE: "{who} rolls a {a} on an extra die.",
    Happened.TRAPPED: "{who} is trapped until the quest is solved.",
    Happened.XP_GAINED: "{who} gains {a} XP, and has {b}.",
    Happened.LEVEL_REACHED: "{who} reaches level {a}.",
    Happened.HEALED: "{who} heals {a}, and has {b} life.",
    Happened.REGAINED: "{who}'s resources rise by {a} to {b}.",
    Happened.RESOURCES_LOST: "{who} loses all resources but gold.",
    Happened.DEFENDED: "{who} spends {a} to cancel as much damage.",
    Happened.DAMAGED: "{who} takes {a} damage, and has {b} life.",
    Happened.DIED: "{who} dies.",
    Happened.DIE_ROLLED: "{who} rolls a {a}.",
    Happened.REVIVED: "{who} revives in the Town, at the cost of everyone's resources.",
    Happened.RAMPAGE_CANCELLED: "{who} cancels the rampage.",
    Happened.REROLLED: "{who} rerolls.",
    Happened.SET_SIX: "{who} turns a die worth {a} into a 6.",
    Happened.COMBINED_ATTACK: "{who} has a total of 2, and calls a combined attack.",
    Happened.ATTACKED: "{who}'s attack totals {a}.",
    Happened.DRAGON_DAMAGED: "The dragon takes {a} damage, {b} in all.",
}


@dataclass(frozen=True)
class Names:
    heroes: list[str]
    quests: list[str]
    board: Board


def sentence(event: Event | SeenEvent, names: Names) -> str:
    who = f"Player {event.seat}"
    a, b, c, d = event.a, event.b, event.c, event.d
    match Happened(event.kind):
        case Happened.JOINED_PARTY:
            return f"{who} is the {names.heroes[a]}."
        case Happened.MOVE_ROLLED:
            return f"{who} rolls {', '.join(str(1000 * a + b))} to move."
        case Happened.MOVED if a == b:
            return f"{who} stays at {names.board.name(a)}."
        case Happened.MOVED:
            return f"{who} moves from {names.board.name(a)} to {names.board.name(b)}."
        case Happened.ADVENTURED:
            return f"{who}'s adventure in the {Terrain(a).name.lower()} totals {b}."
        case Happened.QUEST_REVEALED if event.seat == NOBODY:
            return f"The {names.quests[b]} lies face up at site {a + 1}."
        case Happened.QUEST_REVEALED:
            return f"{who} finds the {names.quests[b]} at site {a + 1}."
        case Happened.CHALLENGED:
            return f"{who} challenges the {names.quests[b]} at site {a + 1}."
        case Happened.CHECK_ROLLED:
            dice = ["+1 (6)"] * d + ["+1"] * c + ["0"] * b + ["-1"] * a
            return f"{who}'s check dice count {', '.join(dice)}."
        case Happened.QUEST_SOLVED:
            return f"A total of {c} overcomes the {names.quests[b]}."
        case Happened.QUEST_FAILED:
            return f"A total of {c} fails against the {names.quests[b]}; its progress is now {d}."
        case Happened.REWARD_TAKEN:
            return f"Under site {a + 1} lies the {REWARDS[b]}."
        case Happened.DRAGON_ACTED:
            return f"The dragon acts: {DRAGON_ACTIONS[a]}."
        case Happened.RAMPAGED:
            return f"The dragon rampages: {RAMPAGES[a]}."
        case Happened.BATTLE_BEGAN if a:
            return "The gauge is full, so the battle begins with two rampages."
        case Happened.BATTLE_BEGAN:
            return "All five rewards are taken, and the battle begins."
        case Happened.GAME_ENDED:
            return ENDINGS[a]
        case kind:
            return PLAIN[kind].format(who=who, seat=event.seat, a=a, b=b)
