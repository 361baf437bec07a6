"""A hero's values, experience and resources (D14, D29, D30)."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dorasure.content import Content, Skill, Values
from turncoat.dorasure.events import Happened
from turncoat.dorasure.state import NO_SITE, Hero, Reward, State


@rule
def values(content: Content, hero: Hero) -> Values:
    """D14: the sheet's values, raised by the hero's levels."""
    return content.sheets[hero.sheet].at_xp[hero.xp]


@rule
def ability(content: Content, hero: Hero) -> int:
    return content.sheets[hero.sheet].ability


@rule
def skill_dice(content: Content, hero: Hero, skill: int) -> int:
    now = values(content, hero)
    combat, explore, lore = skill == Skill.COMBAT, skill == Skill.EXPLORE, skill == Skill.LORE
    return now.combat * combat + now.explore * explore + now.lore * lore


@rule
def battle_dice(state: State, content: Content, hero: Hero) -> int:
    """D20: the Dragon-slayer Weapon counts in the battle only."""
    return values(content, hero).combat + state.taken[Reward.WEAPON]


@rule
def living(state: State) -> int:
    """The set of seats whose heroes are alive."""
    seats = 0
    for seat, hero in enumerate(state.heroes):
        seats |= (hero.life > 0) << seat
    return seats


@rule
def gain_xp(state: State, content: Content, log: Log, seat: int, amount: int) -> None:
    """D14: the track ends at the last level."""
    hero = state.heroes[seat]
    level = values(content, hero).level
    amount = min(amount, content.sheets[hero.sheet].last_xp - hero.xp)
    if amount > 0:
        hero.xp += amount
        emit(log, Happened.XP_GAINED, seat, amount, hero.xp)
        if values(content, hero).level > level:
            emit(log, Happened.LEVEL_REACHED, seat, values(content, hero).level)


@rule
def heal(state: State, content: Content, log: Log, seat: int, amount: int) -> None:
    hero = state.heroes[seat]
    amount = min(amount, values(content, hero).life - hero.life)
    if amount > 0:
        hero.life += amount
        emit(log, Happened.HEALED, seat, amount, hero.life)


@rule
def room(content: Content, hero: Hero) -> int:
    """How many more resources the hero could hold."""
    return values(content, hero).resource_cap - hero.resource


@rule
def regain(state: State, content: Content, log: Log, seat: int, amount: int) -> None:
    hero = state.heroes[seat]
    amount = min(amount, room(content, hero))
    if amount > 0:
        hero.resource += amount
        emit(log, Happened.REGAINED, seat, amount, hero.resource)


@rule
def spendable(hero: Hero) -> int:
    return hero.resource + hero.gold


@rule
def spend(hero: Hero, amount: int) -> None:
    """D29, D30: gold goes last, since it never comes back and the dragon cannot take it."""
    from_resource = min(amount, hero.resource)
    hero.resource -= from_resource
    hero.gold -= amount - from_resource


@rule
def send_to_town(state: State, content: Content, log: Log, seat: int) -> None:
    hero = state.heroes[seat]
    hero.place, hero.trapped_at = content.map.town, NO_SITE
    emit(log, Happened.SENT_TO_TOWN, seat)
