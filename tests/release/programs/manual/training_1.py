import turncoat
from turncoat.evaluation import resolve

game = turncoat.Game("dead-of-winter")
opinion = resolve("trained", game).inspect(game.new(seed=0).view())
print(opinion.probabilities.max(), opinion.value, opinion.suspicion)
