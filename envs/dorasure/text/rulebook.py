"""A summary of the rules, enough to play by."""

from turncoat.dorasure.options import DorasureOptions
from turncoat.dorasure.pack import DorasurePack, HeroEntry
from turncoat.dorasure.text.narration import DRAGON_ACTIONS

ABILITIES = {
    "none": "has no ability",
    "retainers": "holds one more resource for each level, and refills at each turn",
    "stealth": "regains 1 resource on a move through a forest",
    "resupply": "refills resources by resting",
    "recovery": "heals 1 after an adventure on plains",
    "prayer": "may give up the highest move die once a turn to regain 1 resource",
}
TREASURES = {
    "none": "nothing",
    "gold": "{gold} gold",
    "reroll": "may reroll each attack before its extra dice",
    "set-six": "once in the battle, turn an own die into a 6",
    "heal": "full life as the battle begins",
    "cancel-rampage": "once, cancel a rampage after seeing whom it hits",
}

RULES = """\
DORASURE is a cooperative dice game. Everyone wins when the dragon has taken {life} damage.

Checks. Each 4, 5 or 6 is +1 and each 1 is -1. Each 6 adds an extra die, which is -1 on a 1 and +1 \
otherwise, and a 6 on it adds another. Each resource or gold buys one more die before a check, or \
cancels one damage.

A turn. Roll your move dice. Each 6 raises the dragon gauge, and each flame on it brings a dragon \
action, one of: {actions}. Each step spends a die: 2 or more for road, village or Town, 3 for \
plains, 5 for forest. You cannot enter mountains, or stop on another hero outside the Town. Then, \
unless on a road or in burning Belk, take one action:
- Rest in the Town or a village: heal 2.
- Adventure on plains or forest, a check: below 0 is 1 damage, 0 is nothing, 1 is 1 XP and 1 \
damage, and more is 1 XP. XP brings levels.
- Investigate an adjacent face-down quest, to turn it up.
- Challenge an adjacent face-up quest, a check that must reach its target. Adjacent heroes may \
join and add their checks. Failure adds the total to the quest's progress, and each point is one \
more die next time. Success gives 2 XP, or 1 each if joint, and the reward beneath.

Rewards. Dragon's Lair (two): 1 damage to the dragon, and the gauge rises. Dragon Book: 1 XP \
each. Dragon-slayer Weapon: combat +1 in the battle. Dragon's Treasure: see the heroes.

Death before the battle loses the game, unless one of the players rolls a 6 with one die each. \
That revives the dead in the Town and costs everyone's resources.

The battle begins when all five rewards are taken, or with two rampages when the gauge reaches \
{last}. A turn is a combat check: {low}; 1, everyone takes 1; 2, each other hero adds one die, and \
if it is still 2 everyone takes 1; 3, the dragon takes 1 and you take 2; 4, the dragon takes 1; 5 \
or more, the dragon takes 2. Marked damage spaces bring a rampage: on a die, 1 is nothing, 2 or 3 \
is 1 damage to everyone, and more is 2 damage to the lowest roll. The dead stay dead.{easy}{errata}

Heroes.
{heroes}"""

EASY = " Easy mode cancels the second and fourth dragon actions and the first and third rampages."
ERRATA = (
    "The Gladiator starts before the Hunter, the Hunter sets its 6 before extra dice are added, "
    "and a trapped hero still rolls the move dice, whose sixes raise the gauge."
)


def hero_in_words(name: str, hero: HeroEntry) -> str:
    levels = zip(hero.level_gains, hero.level_xp, strict=True)
    gains = ", ".join(f"{gain.replace('_', ' ')} at {xp} XP" for gain, xp in levels) or "none"
    treasure = TREASURES[hero.treasure].format(gold=hero.treasure_gold)
    return f"{hero.title or name} {ABILITIES[hero.ability]}. Levels: {gains}. Treasure: {treasure}."


def rulebook(pack: DorasurePack, options: DorasureOptions) -> str:
    easy = options.difficulty == "easy"
    party = options.heroes or pack.heroes
    return RULES.format(
        life=pack.dragon.life,
        last=pack.gauge.last,
        actions="; ".join(DRAGON_ACTIONS[1:]),
        low="0 or less, you take 3" if easy else "below 0, you die; 0, you take 4",
        easy=EASY if easy else "",
        errata=f"\n\nErrata. {ERRATA}" if options.rules == "errata" else "",
        heroes="\n".join(f"- {hero_in_words(name, pack.heroes[name])}" for name in party),
    )
