"""What the shipped packs hold, and the words that Dead of Winter's cards are built from."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import turncoat
from docs.tables._markdown import markdown
from turncoat.core.packs import Entry
from turncoat.dead_of_winter.pack import Profile, WinterPack
from turncoat.dead_of_winter.text import wording
from turncoat.dead_of_winter.vocabulary import word

STATS = ("life", "move", "combat", "explore", "lore", "plains", "forest", "resource")
BLANKS = {
    "n": "N",
    "tokens": "N",
    "less": "N - 1",
    "each": "`each`",
    "s": "s",
    "plural": "s",
    "symbols": "`symbols` ",
    "where": "at `place`",
    "whom": "`whom`",
    "players": "`whom`",
}


def _marked(entry: Entry, key: str) -> str:
    value = getattr(entry, key)
    return f"**{value}**" if entry.sources.get(key, entry.source) == "reported" else str(value)


def heroes() -> str:
    rows = [
        (hero.title, *(_marked(hero, key) for key in STATS), ", ".join(hero.level_gains))
        for hero in turncoat.Game("dorasure").pack.heroes.values()
    ]
    return markdown(("Hero", *map(str.capitalize, STATS), "Levels 1 to 4 add"), rows)


def quests() -> str:
    keys = ("skill", "target", "challenge_damage", "failure_damage")
    rows = [
        (
            quest.title,
            *(_marked(quest, key) for key in keys),
            ", ".join(
                f"**{key}**" for key in ("traps", "teleports", "alone") if getattr(quest, key)
            ),
        )
        for quest in turncoat.Game("dorasure").pack.quests.values()
    ]
    return markdown(("Quest", "Stat", "Target", "Damage at once", "On failure", "Also"), rows)


def provenance() -> str:
    rows = []
    for name, table in turncoat.Game("dead-of-winter").pack:
        if name not in ("format", "game", "by_position", "revision"):
            entries = {name: table} if isinstance(table, Entry) else dict(table)
            counts = Counter(entry.source for entry in entries.values())
            doubts = [
                f"`{key}`"
                for key, entry in entries.items()
                if "uncertain" in (entry.source, *entry.sources.values())
            ]
            sources = ", ".join(f"{count} {source}" for source, count in counts.items())
            rows.append((f"`{name}`", sources, ", ".join(doubts)))
    return markdown(("Table", "Entries", "Uncertain, wholly or in part"), rows)


def objectives() -> str:
    """The main objectives at four players, with the hard side's value where it differs."""
    sides = [turncoat.Game("dead-of-winter", hardcore=hard) for hard in (False, True)]
    normal, hard = (wording.Wording(side.pack, side.content) for side in sides)
    rows = []
    for number, name in enumerate(sides[0].pack.objectives):
        easier, harder = (side.content.objectives[number] for side in sides)
        goal, hard_goal = normal.goal(easier.goal), hard.goal(harder.goal)
        rows.append(
            (
                f"`{name}`",
                f"{easier.morale} / {harder.morale}",
                f"{easier.rounds} / {harder.rounds}",
                "; ".join([goal, *normal.objective_notes(number)]),
                "the same" if hard_goal == goal else hard_goal,
            )
        )
    return markdown(("`objective`", "Morale", "Rounds", "Goal", "Goal on the hard side"), rows)


def profiles() -> str:
    """Each switch of a rule profile, with its earlier value in brackets where that differs."""
    numbers = range(len(WinterPack.REVISIONS) + 1)
    packs = [turncoat.Game("dead-of-winter", revision=number).pack for number in numbers]

    def shown(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return ", ".join(value) if isinstance(value, list) else str(value)

    def cell(name: str, key: str) -> str:
        values = [shown(getattr(getattr(pack.profiles, name), key)) for pack in packs]
        then, now = values[0], values[-1]
        return now if now == then else f"**{now}** ({then} before {values.index(now)})"

    fields = [(field.description, key) for key, field in Profile.model_fields.items()]
    rows = [
        (f"`{key}`", meaning, cell("wiki", key), cell("rulebook", key))
        for meaning, key in sorted(
            ((meaning, key) for meaning, key in fields if meaning),
            key=lambda field: int(field[0][1:].partition(":")[0]),
        )
    ]
    return markdown(("Key", "Meaning", "`wiki`", "`rulebook`"), rows)


def words(meanings: Mapping[Any, str]) -> str:
    rows = [
        (f"`{word(member)}`", text.replace("{n:+}", "+N").format(**BLANKS))
        for member, text in meanings.items()
    ]
    return markdown(("Word", "Meaning"), rows)


TABLES = {
    "heroes": heroes,
    "quests": quests,
    "provenance": provenance,
    "main-objectives": objectives,
    "profiles": profiles,
    "powers": partial(words, wording.ABILITIES),
    "counts": partial(words, wording.MEASURES),
    "effects": partial(words, wording.CHANGES),
    "whom": partial(words, wording.WHOM),
    "triggers": partial(words, wording.TRIGGERS),
}
