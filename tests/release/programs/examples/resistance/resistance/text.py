"""The game in words, for people and language models."""

from resistance.rules import has
from resistance.state import NEEDED, Act, Content, ResistanceOptions, ResistancePack, Saw, State
from turncoat.core.events import Event


def _names(seats: int) -> str:
    return ", ".join(f"seat {seat}" for seat in range(8) if has(seats, seat)) or "nobody"


class Narrator:
    def __init__(self, pack: ResistancePack, options: ResistanceOptions, content: Content) -> None:
        self._pack, self._options = pack, options

    def rules(self) -> str:
        return (
            f"Among {self._options.players} players hide {self._options.spies} spies, who know "
            f"each other. A leader picks a team for each mission, of {self._pack.team_sizes} "
            "players in turn, and a majority must approve it. One sabotage fails a mission. The "
            f"loyal players win with {NEEDED} successes, and the spies with {NEEDED} failures or "
            f"{self._pack.rejections} teams rejected in a row."
        )

    def text(self, view: State, seat: int | None) -> str:
        lines = [] if seat is None else [f"You are seat {seat}."]
        lines.append(f"The spies are {_names(view.spies)}." if view.spies else "You are loyal.")
        for number in range(view.played):
            mission = view.missions[number]
            team, count = _names(mission.team), mission.sabotages
            lines.append(f"Mission {number + 1} sent {team}. Sabotages: {count}.")
        if not view.done:
            lines.append(f"Seat {view.leader} leads, and has picked {_names(view.team)}.")
            lines.append(f"Teams rejected in a row: {view.rejections}.")
        return "\n".join(lines)

    def action(self, view: State, action: int) -> str:
        if action < Act.APPROVE:
            return f"Pick seat {(view.seat + action - Act.PICK) % view.players}"
        return f"{Act(action).name.title()} the {'team' if action < Act.SUPPORT else 'mission'}"

    def event(self, event: Event) -> str:
        who = f"Seat {event.seat}"
        return {
            Saw.SPY: f"{who} is a spy.",
            Saw.PICKED: f"{who} picks seat {event.a}.",
            Saw.VOTED: f"{who} {'approves' if event.a else 'rejects'} the team.",
            Saw.PLAYED: f"{who} {'sabotages' if event.a else 'supports'} the mission.",
            Saw.RETURNED: f"Mission {event.a} {'fails' if event.b else 'succeeds'}.",
        }[Saw(event.kind)]
