from turncoat.training import Recipe, train

recipe = Recipe(steps=200, games=4, network="gru", memory=64)
train("dorasure", "runs/memory", recipe=recipe, quiet=True)
