import turncoat
from turncoat.training import Recipe, train

others = turncoat.Pool({"trained": 3, "expert": 1})
recipe = Recipe(steps=200, games=4)
train("dead-of-winter", "runs/sly", "traitor", recipe, others=others, quiet=True)
