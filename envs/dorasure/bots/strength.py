"""How much damage a hero can be expected to deal to the dragon before falling."""

from turncoat.compiler.language import rule
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Ability, Content
from turncoat.dorasure.rules.heroes import ability, spend, spendable
from turncoat.dorasure.state import Hero


@rule
def strength(weights: Weights, allies: int, dice: float, stamina: float) -> float:
    """Damage for each turn, times the turns that `stamina` life should last."""
    turns = weights.last_gasp + stamina / (weights.drain + weights.drain_per_ally * allies)
    blow = weights.blow_per_die * (dice - weights.idle_dice)
    return weights.presence + blow * turns / (1 + weights.mortality * turns)


@rule
def thrifty_defence(content: Content, hero: Hero, damage: int) -> int:
    """A resource can do all that life can, so it waits for a deadly blow. Retainers come back."""
    free = hero.resource if ability(content, hero) == Ability.RETAINERS else 0
    return min(max(free, damage - hero.life + 1), damage, spendable(hero))


@rule
def suffer(content: Content, hero: Hero, damage: int) -> None:
    """Change an imagined hero as damage would, after a thrifty defence."""
    cancelled = thrifty_defence(content, hero, damage)
    spend(hero, cancelled)
    hero.life = max(0, hero.life - damage + cancelled)
