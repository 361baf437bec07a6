"""The game in words, for people and language models."""

from collections.abc import Iterable

from turncoat.core.events import Event
from turncoat.dorasure.actions import Action, split
from turncoat.dorasure.board import SITES, Terrain
from turncoat.dorasure.content import Treasure
from turncoat.dorasure.pack import QuestEntry
from turncoat.dorasure.rules.checks import check_dice, total_of
from turncoat.dorasure.rules.heroes import values
from turncoat.dorasure.rules.movement import highest_die
from turncoat.dorasure.state import HIDDEN, NO_SITE, Purpose, Question, Reward, State, Tile
from turncoat.dorasure.summary import OUTCOMES
from turncoat.dorasure.text.guide import DorasureGuide
from turncoat.dorasure.text.narration import REWARDS, sentence
from turncoat.dorasure.text.rulebook import rulebook

LEGEND = "T Town, V village, B Belk, = road, . plains, f forest, ^ mountain, 1-5 sites, @N player N"

PLAIN_ACTIONS = {
    Action.ADVENTURE: "Go on an adventure",
    Action.REST: "Rest",
    Action.JOIN: "Join the challenge",
    Action.STAY_OUT: "Stay out of the challenge",
    Action.KEEP_ROLL: "Keep the roll",
    Action.REROLL: "Reroll all the dice",
    Action.SET_MINUS_TO_SIX: "Turn a die worth -1 into a 6",
    Action.SET_BLANK_TO_SIX: "Turn a die worth 0 into a 6",
    Action.SET_PLUS_TO_SIX: "Turn a die worth +1 into a 6",
    Action.CANCEL_RAMPAGE: "Cancel the rampage",
    Action.ENDURE_RAMPAGE: "Let the rampage happen",
}


def quest_terms(quest: QuestEntry) -> str:
    """A quest's check and effects, such as `combat 4; 1 damage on failure`."""
    terms = {
        f"{quest.skill} {quest.target}": True,
        f"{quest.challenge_damage} damage on challenging": quest.challenge_damage,
        f"{quest.failure_damage} damage on failure": quest.failure_damage,
        "failure traps": quest.traps,
        "failure leads to the Town": quest.teleports,
        "no joint challenge": quest.alone,
    }
    return "; ".join(term for term, applies in terms.items() if applies)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items)) or "none"


class DorasureNarrator(DorasureGuide):
    def rules(self) -> str:
        return rulebook(self.pack, self.options)

    def event(self, event: Event) -> str:
        return sentence(event, self.names)

    def text(self, view: State, seat: int | None) -> str:
        lines = [] if seat is None else [f"You are {self._who(view, seat)}."]
        lines += self._dragon(view)
        if not view.battle:
            lines += ["", *self._map(view), LEGEND, ""]
            lines += [self.site(view, site) for site in range(SITES)]
        lines += ["", *(self._hero(view, other) for other in range(view.players))]
        return "\n".join([*lines, "", self.question(view)])

    def action(self, view: State, action: int) -> str:
        kind, number = split(action)
        if kind == Action.MOVE_TO:
            verb = "Stay at" if number == view.heroes[view.turn].place else "Move to"
            return f"{verb} {self.place(view, number)}"
        if kind == Action.PRAY:
            return f"Give up the {view.move_dice[highest_die(view)]} to regain 1 resource"
        if kind == Action.INVESTIGATE:
            return f"Investigate site {number + 1}"
        if kind == Action.CHALLENGE:
            return (
                f"Challenge the {self.names.quests[view.sites[number].quest]} (site {number + 1})"
            )
        if kind == Action.BOOST:
            dice = check_dice(view, self.content, view.seat) + number
            return f"Spend {number or 'nothing'} and roll {dice} {'die' if dice == 1 else 'dice'}"
        if kind == Action.DEFEND:
            damage = view.heroes[view.seat].harm - number
            return f"Spend {number or 'nothing'} and take {damage or 'no'} damage"
        return PLAIN_ACTIONS[kind]

    def _who(self, view: State, seat: int) -> str:
        return f"player {seat}, the {self.names.heroes[view.heroes[seat].sheet]}"

    def place(self, view: State, place: int) -> str:
        terrain = self.board.terrain[place]
        kind = "the Town" if terrain == Terrain.TOWN else terrain.name.lower()
        if place == self.board.belk:
            kind = "Belk village, burning" if view.belk_burns else "Belk village"
        sites = self.sites_beside(view, place)
        beside = f", beside site {' and '.join(map(str, sites))}" if sites else ""
        return f"{self.board.name(place)} ({kind}{beside})"

    def _dragon(self, view: State) -> list[str]:
        gauge, dragon = self.pack.gauge, self.pack.dragon
        taken = [REWARDS[reward] for reward in Reward for _ in range(view.taken[reward])]
        phase = "the battle"
        if not view.battle:
            phase = f"gauge {view.gauge} of {gauge.last} (flames at {_listed(gauge.flames)})"
        return [
            f"Turn {view.turns}, {phase}.",
            f"Dragon: {view.dragon_damage} damage of {dragon.life} "
            f"(rampages at {_listed(dragon.marks)}). Rewards taken: {_listed(taken)}.",
        ]

    def _map(self, view: State) -> list[str]:
        cells = [" " if symbol == "-" else symbol for symbol in self.board.symbols]
        for seat in range(view.players):
            if view.heroes[seat].place != self.board.town:
                cells[view.heroes[seat].place] += f"@{seat}"
        width = self.board.width
        lines = ["   " + "".join(f"{column + 1:<4}" for column in range(width))]
        for row, start in enumerate(range(0, len(cells), width)):
            drawn = "".join(f"{cell:<4}" for cell in cells[start : start + width])
            lines.append(f"{self.board.name(start)[0]}  {'  ' * (row % 2)}{drawn}")
        return [line.rstrip() for line in lines]

    def site(self, view: State, number: int) -> str:
        site = view.sites[number]
        facts = ["solved"] if site.tile == Tile.SOLVED else []
        if site.tile == Tile.FACE_DOWN:
            facts.append("face down")
        if site.quest != HIDDEN and site.tile != Tile.SOLVED:
            quest = list(self.pack.quests.values())[site.quest]
            facts.append(f"{self.names.quests[site.quest]} ({quest_terms(quest)})")
        if site.progress:
            facts.append(f"progress {site.progress}")
        if site.reward != HIDDEN:
            facts.append(f"reward: {REWARDS[site.reward]}")
        return (
            f"Site {number + 1} at {self.board.name(self.board.sites[number])}: {_listed(facts)}."
        )

    def _hero(self, view: State, seat: int) -> str:
        hero = view.heroes[seat]
        now = values(self.content, hero)
        name = "P" + self._who(view, seat)[1:]
        if hero.life == 0:
            return f"{name}: dead."
        facts = {
            f"life {hero.life}/{now.life}": True,
            f"resources {hero.resource}/{now.resource_cap}": now.resource_cap,
            f"gold {hero.gold}": hero.gold,
            f"XP {hero.xp} (level {now.level})": True,
            f"treasure {Treasure(hero.treasure).name.lower().replace('_', '-')}": hero.treasure,
            f"trapped at site {hero.trapped_at + 1}": hero.trapped_at != NO_SITE,
            f"about to take {hero.harm}": hero.harm,
        }
        state = _listed([fact for fact, applies in facts.items() if applies])
        if view.battle:
            return f"{name}: {state}, combat {now.combat + view.taken[Reward.WEAPON]}."
        return (
            f"{name}, at {self.place(view, hero.place)}: {state}.\n  Move {now.move}, "
            f"combat {now.combat}, explore {now.explore}, lore {now.lore}, "
            f"adventure {now.plains} on plains and {now.forest} in forest."
        )

    def _check(self, view: State) -> str:
        if view.check.purpose == Purpose.CHALLENGE:
            return f"the challenge of the {self.names.quests[view.sites[view.check.site].quest]}"
        return "the " + Purpose(view.check.purpose).name.lower().replace("_", " ")

    def question(self, view: State) -> str:
        if view.done:
            return f"The game is over: {OUTCOMES[view.outcome]}."
        dice = view.check.roll
        shown = (
            f"(total {view.check.total + total_of(dice)}; own dice: {dice.minuses} worth -1, "
            f"{dice.blanks} worth 0, {dice.pluses + dice.sixes} worth +1; {dice.owed} to add)"
        )
        faces = _listed(face for face in view.move_dice if face)
        asked = {
            Question.MOVE: f"where to move with the dice {faces}",
            Question.ACT: "what to do",
            Question.JOIN: f"whether to join {self._check(view)}",
            Question.BOOST: f"how much to boost {self._check(view)}",
            Question.DEFEND: f"how much of {view.heroes[view.seat].harm} damage to cancel",
            Question.REROLL: f"whether to reroll the attack {shown}",
            Question.SET_SIX: f"whether to set a die of {self._check(view)} to 6 {shown}",
            Question.CANCEL_RAMPAGE: "whether to cancel the rampage",
        }
        return f"P{self._who(view, view.seat)[1:]}, decides {asked[Question(view.question)]}."
