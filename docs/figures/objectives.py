"""How four `expert`s fare on each main objective of Dead of Winter, as a Markdown table.

python -m docs.figures.objectives
"""

import turncoat
from docs.tables._markdown import markdown
from turncoat.evaluation import evaluate

GAMES = 1000
TABLES = {
    "All loyal, `rulebook`": {"rules": "rulebook", "betrayer": "never"},
    "All loyal, `wiki`": {"betrayer": "never"},
    "Cooperative (hard side)": {"mode": "cooperative"},
    "With a betrayer, `rulebook`": {"rules": "rulebook", "betrayer": "always"},
    "With a betrayer, `wiki`": {"betrayer": "always"},
}


def cell(game: turncoat.Game) -> str:
    betrayed = game.options["betrayer"] == "always"
    role = "traitor" if betrayed else None if game.cooperative else "loyal"
    (result,) = evaluate(game, "expert", role=role, games=GAMES).results
    return f"{result.colony_rate:.0%}" + f" / {result.win_rate:.0%}" * betrayed


if __name__ == "__main__":
    game = turncoat.Game("dead-of-winter")
    rows = [
        (f"`{name}`", *(cell(game.with_options(objective=name, **o)) for o in TABLES.values()))
        for name in game.pack.objectives
    ]
    print(markdown(("Objective", *TABLES), rows))
