"""How betrayers behave among three loyal `veteran`s, as a Markdown table.

python -m docs.figures.traitor
"""

import numpy as np

import turncoat
from docs.tables._markdown import markdown
from turncoat.agents.base import ALL_SEATS, play_out
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.evaluation import resolve

GAMES = 1000


def conduct(name: str, rules: str) -> dict[str, str]:
    game = turncoat.Game("dead-of-winter", betrayer="always", rules=rules)
    batch = Batch(game, GAMES)
    batch.reset(np.arange(GAMES))
    traitors = batch.roles() == Role.TRAITOR
    seats = np.packbits(traitors, axis=1, bitorder="little")[:, 0]
    play_out(batch, [(resolve(name, game), seats), (resolve("veteran", game), ALL_SEATS ^ seats)])
    games, deeds = batch.summaries(), batch.states["seats"]["conduct"][:, :4][traitors]
    spoilt, won = games["sabotage"] > 0, games["traitor_won"] > 0
    lies = games["traitor_lies"].sum() / games["traitor_claims"].sum()
    return {
        "Wins": f"{won.mean():.0%}",
        "Round in which it wins": f"{games['rounds'][won].mean():.1f}",
        "Games in which it spoils a crisis": f"{spoilt.mean():.0%}",
        "Round in which it first does": f"{games['first_sabotage_round'][spoilt].mean():.1f}",
        "Claims that are lies": f"{lies:.0%}",
        "Zombies that it attracts": f"{deeds['attracted'].mean():.1f}",
        "Votes that it calls": f"{deeds['accusations'].sum(axis=1).mean():.1f}",
        "Food that it spends on dice": f"{deeds['food_spent'].mean():.1f}",
        "Its own survivors who die": f"{deeds['losses'].mean():.1f}",
        "Games in which it is exiled": f"{games['right_exiles'].mean():.0%}",
        "Games in which a loyal player is": f"{(games['wrong_exiles'] > 0).mean():.0%}",
    }


if __name__ == "__main__":
    columns = {
        f"`{name}`, `{rules}`": conduct(name, rules)
        for rules in ("wiki", "rulebook")
        for name in ("veteran", "trained")
    }
    figures = next(iter(columns.values()))
    rows = [(figure, *(column[figure] for column in columns.values())) for figure in figures]
    print(markdown(("", *columns), rows))
