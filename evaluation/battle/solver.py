"""The exact chance to win DORASURE's battle under best play, by dynamic programming.

A table holds that chance for every condition that the party can fall to, with one axis for each
hero. Each rule of the battle turns the table for the moment after it into the table for the moment
before: dice take a mean, and decisions a maximum.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from turncoat.core.state import State
from turncoat.dorasure import state as dorasure
from turncoat.dorasure.actions import Action
from turncoat.dorasure.content import Ability, Content, Treasure
from turncoat.dorasure.pack import MAX_DAMAGE
from turncoat.dorasure.rules.battle import COMBINED_TOTAL, SLAIN, attack_result
from turncoat.dorasure.rules.checks import check_dice, total_of
from turncoat.dorasure.rules.dragon import blow_dealt, rampage_result, spared
from turncoat.dorasure.rules.heroes import ability, battle_dice, spend, spendable, values
from turncoat.dorasure.state import Hero, Purpose, Question, Step
from turncoat.errors import InputError
from turncoat.evaluation.battle import dice
from turncoat.evaluation.battle.dice import TOTALS, row

MOST_CONDITIONS = 200_000
SETTLED = 1e-13


class Condition(NamedTuple):
    life: int = 0
    resource: int = 0
    gold: int = 0
    treasure: int = Treasure.NONE

    @classmethod
    def of(cls, hero: Hero) -> "Condition":
        return cls(hero.life, hero.resource, hero.gold, hero.treasure) if hero.life else cls()

    def after(self, spent: int, damage: int) -> "Condition":
        """After spending as much of `spent` as there is, and then losing life."""
        hero = Hero()
        hero.life, hero.resource, hero.gold, hero.treasure = self
        spend(hero, min(spent, spendable(hero)))
        hero.life = max(hero.life - damage, 0)
        return Condition.of(hero)


class Fighter:
    """One hero's axis. Arrays of condition numbers say where each event leads; 0 is death."""

    def __init__(self, state: dorasure.State, content: Content, seat: int) -> None:
        hero = state.heroes[seat]
        refill = values(content, hero).resource_cap * (ability(content, hero) == Ability.RETAINERS)
        self.axis, self.dice = seat - state.players, battle_dice(state, content, hero)
        self.treasure, self.sets_six_early = hero.treasure, content.errata
        one_use = hero.treasure in (Treasure.SET_SIX, Treasure.CANCEL_RAMPAGE)
        living = itertools.product(
            range(1, hero.life + 1),
            range(max(hero.resource, refill) + 1),
            range(hero.gold + 1),
            (Treasure.NONE, hero.treasure) if one_use else (hero.treasure,),
        )
        conditions = [Condition(), *itertools.starmap(Condition, living)]
        self.numbers = {condition: number for number, condition in enumerate(conditions)}

        def numbered(ends: Iterable[Condition]) -> np.ndarray:
            return np.array([self.numbers.get(end, 0) for end in ends])

        means = np.array([c.resource + c.gold for c in conditions])
        self.alive = self.along(np.array([c.life > 0 for c in conditions]))
        self.holding = self.along(np.array([one_use and bool(c.treasure) for c in conditions]))
        self.used = numbered(c._replace(treasure=Treasure.NONE) for c in conditions)
        self.refilled = numbered(c._replace(resource=max(c.resource, refill)) for c in conditions)
        self.boosted = [numbered(c.after(n, 0) for c in conditions) for n in range(means.max() + 1)]
        self.affords = [self.along(means >= n) for n in range(means.max() + 1)]
        self.defences = {
            damage: np.array(
                [
                    numbered(c.after(n, damage - min(n, c.resource + c.gold)) for c in conditions)
                    for n in range(min(damage, means.max()) + 1)
                ]
            )
            for damage in range(1, MAX_DAMAGE + 1)
        } | {SLAIN: np.zeros((1, len(conditions)), int)}

    def along(self, items: np.ndarray) -> np.ndarray:
        return items.reshape(-1, *[1] * (-self.axis - 1))

    def before(self, table: np.ndarray, event: np.ndarray) -> np.ndarray:
        return table.take(event, self.axis)

    def before_damage(self, table: np.ndarray, damage: int) -> np.ndarray:
        if not damage:
            return table
        return np.asarray(table.take(self.defences[damage], self.axis).max(self.axis - 1))

    def before_six(self, totals: np.ndarray, worth: int, owed: int = 0) -> np.ndarray:
        return _mean(dice.shifted(1 - worth, owed + 1), self.before(totals, self.used))

    def rolls_with_six(self, totals: np.ndarray, rows: int | slice) -> Callable[[int], np.ndarray]:
        """From a number of dice to the table before they are rolled, with the best use of a 6."""
        if self.sets_six_early:
            return self._rolls_with_early_six(totals, rows)
        best = {
            w: np.maximum(totals, self.before_six(totals, w) * self.holding) for w in dice.WORTHS
        }
        return lambda count: _sum(
            _mean(chances[rows], functools.reduce(np.maximum, (best[worth] for worth in worths)))
            for worths, chances in dice.check_by_worths(count).items()
        )

    def _rolls_with_early_six(
        self, totals: np.ndarray, rows: int | slice
    ) -> Callable[[int], np.ndarray]:
        used = self.before(totals, self.used) * self.holding

        def best(total: int, sixes: int, worths: tuple[int, ...]) -> np.ndarray:
            changed = (_mean(dice.shifted(total + 1 - w, sixes + 1)[rows], used) for w in worths)
            kept = _mean(dice.shifted(total, sixes)[rows], totals)
            return functools.reduce(np.maximum, changed, kept)

        return lambda count: _sum(
            chance * best(*fall) for fall, chance in dice.falls(count).items()
        )


def _mean(chances: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Average a stack of tables, one for each of `TOTALS`, by a vector or a matrix of chances."""
    flat = chances @ totals.reshape(len(totals), -1)
    return np.asarray(flat.reshape(chances.shape[:-1] + totals.shape[1:]))


def _sum(tables: Iterable[np.ndarray]) -> np.ndarray:
    return functools.reduce(np.add, tables)


class BattleSolver:
    """Best play from one position of the battle, and from all that can follow it.

        solver = BattleSolver(state)
        while not state.done:
            state.step(solver.best_action(state))

    Two heroes take a fraction of a second. A party with more than 200,000 possible conditions,
    as most parties of five have, is refused.
    """

    def __init__(self, state: State) -> None:
        if state.game.name != "dorasure" or not state.record.battle or state.done:
            raise InputError("the solver needs a game of DORASURE in the middle of its battle")
        self._content: Content = state.game.content
        self._party = [Fighter(state.record, self._content, s) for s in range(state.game.players)]
        self._sheets = self._sheets_of(state)
        self._shape = tuple(len(fighter.numbers) for fighter in self._party)
        if math.prod(self._shape) > MOST_CONDITIONS:
            raise InputError(
                f"this party has {math.prod(self._shape):,} conditions, and the solver's limit is "
                f"{MOST_CONDITIONS:,}; use fewer heroes"
            )
        self._alive = np.sum(np.broadcast_arrays(*(f.alive for f in self._party)), axis=0)
        self._solved: dict[tuple[int, int], list[np.ndarray]] = {}

    def win_probability(self, state: State) -> float:
        """The chance to win from here under best play."""
        return state.rewards()[0] if state.done else max(self.action_values(state).values())

    def best_action(self, state: State) -> int:
        chances = self.action_values(state)
        return max(chances, key=chances.__getitem__)

    def action_values(self, state: State) -> dict[int, float]:
        """The chance to win after each legal action, with best play from then on."""
        record: dorasure.State = state.record
        cell = self._cell(state)
        if record.question in (Question.DEFEND, Question.CANCEL_RAMPAGE):
            tables = self._answers_to_damage(record)
        else:
            tables = self._answers_in_attack(record)
        return {action: float(tables[action][cell]) for action in state.legal_actions()}

    @staticmethod
    def _sheets_of(state: State) -> tuple[object, ...]:
        record = state.record
        heroes = [(hero.sheet, hero.xp) for hero in record.heroes]
        return state.game.content_hash, state.game.options, heroes, list(record.taken)

    def _cell(self, state: State) -> tuple[int, ...]:
        same = state.game.name == "dorasure" and self._sheets_of(state) == self._sheets
        if same and state.record.battle and not state.done:
            heroes = zip(self._party, state.record.heroes, strict=False)
            cell = tuple(fighter.numbers.get(Condition.of(hero), -1) for fighter, hero in heroes)
            if min(cell) >= 0:
                return cell
        raise InputError("this is not a decision that can follow the solver's first position")

    def _answers_to_damage(self, state: dorasure.State) -> dict[int, np.ndarray]:
        steps = list(state.steps)[: state.step_count]
        seat = (state.turn + steps.count(Step.END_TURN)) % state.players
        due = steps.count(Step.RAMPAGE)
        unhurt = self._before_rampages(state.dragon_damage, state.rampages, due, state.turn, seat)
        decider, harm = self._party[state.seat], state.heroes[state.seat].harm
        others_hurt = unhurt
        for fighter, hero in zip(self._party, state.heroes, strict=False):
            if fighter is not decider:
                others_hurt = fighter.before_damage(others_hurt, hero.harm)
        if state.question == Question.CANCEL_RAMPAGE:
            return {
                Action.CANCEL_RAMPAGE: decider.before(unhurt, decider.used),
                Action.ENDURE_RAMPAGE: decider.before_damage(others_hurt, harm),
            }
        defences = enumerate(decider.defences[harm], Action.DEFEND)
        return {action: decider.before(others_hurt, event) for action, event in defences}

    def _answers_in_attack(self, state: dorasure.State) -> dict[int, np.ndarray]:
        seat, check, decider = state.turn, state.check, self._party[state.seat]
        following = self._turns(state.dragon_damage, state.rampages)[(seat + 1) % state.players]
        blows = self._blows(state.dragon_damage, state.rampages, seat)
        totals = self._before_result(seat, following, blows)
        if check.purpose == Purpose.ATTACK:
            totals = self._with_combined_attack(seat, totals)
        else:
            totals = self._before_holders(seat, totals, check.waiting)
        if state.question == Question.BOOST:
            return dict(enumerate(self._boosts(decider, totals), Action.BOOST))
        now = row(check.total + total_of(check.roll))
        answers = {int(Action.KEEP_ROLL): _mean(dice.extra(check.roll.owed)[now], totals)}
        if state.question == Question.REROLL:
            afresh = dice.check(check_dice(state, self._content, seat))[row(0)]
            return answers | {Action.REROLL: _mean(afresh, totals)}
        sixes = {
            Action.SET_BLANK_TO_SIX + w: decider.before_six(totals, w, check.roll.owed)[now]
            for w in dice.WORTHS
        }
        return answers | sixes

    def _from(self, seat: int) -> list[int]:
        return [(seat + places) % len(self._party) for places in range(len(self._party))]

    def _before_damage(
        self, table: np.ndarray, party: Iterable[Fighter], damage: int
    ) -> np.ndarray:
        for fighter in party:
            table = fighter.before_damage(table, damage)
        return table

    def _before_rampage(self, after: np.ndarray, turn: int) -> np.ndarray:
        cancelled = np.zeros(self._shape)
        for fighter in (self._party[seat] for seat in reversed(self._from(turn))):
            if fighter.treasure == Treasure.CANCEL_RAMPAGE:
                cancelled = np.where(
                    fighter.holding, fighter.before(after, fighter.used), cancelled
                )
        table = np.zeros(self._shape)
        results = [rampage_result(face) for face in range(1, 7)]
        for to_all, to_lowest in sorted(set(results)):
            share = results.count((to_all, to_lowest)) / 6
            if to_lowest:
                for victims, chance in self._lowest_rolls:
                    hurt = self._before_damage(after, victims, to_lowest)
                    table += share * chance * np.maximum(hurt, cancelled)
            elif to_all:
                hurt = self._before_damage(after, self._party, to_all)
                table += share * np.maximum(hurt, cancelled)
            else:
                table += share * after
        return table

    @functools.cached_property
    def _lowest_rolls(self) -> list[tuple[tuple[Fighter, ...], np.ndarray]]:
        """Each set of heroes, with its chance to be exactly those who tie for the lowest roll."""
        rolls = []
        for size in range(1, len(self._party) + 1):
            above = np.maximum(self._alive - size, 0)
            chance = np.sum([(higher / 6) ** above for higher in range(6)], axis=0) / 6**size
            for victims in itertools.combinations(self._party, size):
                rolls.append((victims, math.prod((f.alive for f in victims), start=chance)))
        return rolls

    def _before_rampages(
        self, damage: int, past: int, due: int, turn: int, then: int
    ) -> np.ndarray:
        table = self._turns(damage, past + due)[then]
        for number in range(past + due, past, -1):
            if not spared(self._content, number):
                table = self._before_rampage(table, turn)
        return table

    def _blows(self, damage: int, rampages: int, seat: int) -> dict[int, np.ndarray | None]:
        """The table after each blow to the dragon, before its rampages. `None` is victory."""
        tables: dict[int, np.ndarray | None] = {}
        for blow in (1, 2):
            dealt = blow_dealt(self._content, damage, blow)
            due = (self._content.marks >> (damage + 1) & (1 << dealt) - 1).bit_count()
            then = (seat + 1) % len(self._party)
            tables[blow] = None
            if damage + dealt < self._content.dragon_life:
                tables[blow] = self._before_rampages(damage + dealt, rampages, due, seat, then)
        return tables

    def _before_result(
        self, seat: int, following: np.ndarray, blows: dict[int, np.ndarray | None]
    ) -> np.ndarray:
        """A table for each of `TOTALS`, as an attack's final total."""

        @functools.cache
        def before(blow: int, to_hero: int, to_all: int) -> np.ndarray:
            table = blows[blow] if blow else following
            if table is None:
                return np.ones(self._shape)
            table = self._party[seat].before_damage(table, to_hero)
            return self._before_damage(table, self._party, to_all)

        easy = self._content.easy
        return np.array([before(*attack_result(easy, total)) for total in TOTALS.tolist()])

    def _before_holders(self, seat: int, totals: np.ndarray, waiting: int) -> np.ndarray:
        """Before the dice of those helpers in a combined attack who can still set a six."""
        for helper in reversed(self._from(seat)):
            fighter = self._party[helper]
            if waiting >> helper & 1 and fighter.treasure == Treasure.SET_SIX:
                rolled = fighter.rolls_with_six(totals, slice(None))(1)
                totals = np.where(fighter.holding, rolled, totals)
        return totals

    def _with_combined_attack(self, seat: int, totals: np.ndarray) -> np.ndarray:
        helped = self._before_holders(seat, totals, ~(1 << seat))
        plain = np.zeros(self._shape, int)
        for fighter in (self._party[helper] for helper in self._from(seat)[1:]):
            plain += fighter.alive & ~(fighter.holding & (fighter.treasure == Treasure.SET_SIX))
        chances = np.array([dice.check(n)[row(COMBINED_TOTAL)] for n in range(len(self._party))])
        totals = totals.copy()
        totals[row(COMBINED_TOTAL)] = np.take_along_axis(_mean(chances, helped), plain[None], 0)[0]
        return totals

    def _boosts(self, fighter: Fighter, totals: np.ndarray) -> list[np.ndarray]:
        """A table for each boost, with 0 where the hero cannot afford it."""
        holder = fighter.treasure == Treasure.SET_SIX
        with_six = fighter.rolls_with_six(totals, row(0)) if holder else None
        tables = []
        for spent, event in enumerate(fighter.boosted):
            count = fighter.dice + spent
            table = with_six(count) if with_six else _mean(dice.check(count)[row(0)], totals)
            if fighter.treasure == Treasure.REROLL:
                chances, finals = dice.first_dice(count)
                table = _mean(chances, np.maximum(_mean(finals, totals), table))
            tables.append(fighter.before(table, event) * fighter.affords[spent])
        return tables

    def _turns(self, damage: int, rampages: int) -> list[np.ndarray]:
        """The table at the start of each seat's turn.

        A round can leave everything as it was, since retainers come back, so rounds are repeated
        until the tables settle.
        """
        if (damage, rampages) in self._solved:
            return self._solved[damage, rampages]
        seats = range(len(self._party))
        blows = [self._blows(damage, rampages, seat) for seat in seats]
        tables = [np.zeros(self._shape) for _ in seats]
        change = 1.0
        while change > SETTLED:
            change = 0.0
            for seat in reversed(seats):
                fighter, following = self._party[seat], tables[(seat + 1) % len(seats)]
                totals = self._before_result(seat, following, blows[seat])
                best = np.max(self._boosts(fighter, self._with_combined_attack(seat, totals)), 0)
                table = np.where(fighter.alive, fighter.before(best, fighter.refilled), following)
                change = max(change, float(np.abs(table - tables[seat]).max()))
                tables[seat] = table
        self._solved[damage, rampages] = tables
        return tables
