from stable_baselines3.common.callbacks import BaseCallback
from turncoat.evaluation import evaluate
from turncoat.training import Recipe, train


class Report(BaseCallback):
    def _on_step(self):
        results = evaluate("dorasure", self.model.agent(), games=10)
        print(self.num_timesteps, results.results[0].win_rate, self.model.figures)
        return True


recipe = Recipe(steps=1000, games=16, learning_rate=3e-4)
run = train("dorasure", "runs/short", recipe=recipe, callback=Report(), quiet=True)

from turncoat.training import Recipe, SelfPlayPPO
from turncoat.training.losses import ppo_loss


def without_clipping(logits, batch, clip_range, entropy_weight):
    return ppo_loss(logits, batch, 100.0, entropy_weight)


model = SelfPlayPPO("dorasure", recipe=Recipe(steps=500, games=16))
model.actor_loss = without_clipping
model.learn(500).save("model.zip")  # It plays as the agent sb3:model.zip.

import turncoat
from turncoat.evaluation import resolve

game = turncoat.Game("dead-of-winter")
opinion = resolve("trained", game).inspect(game.new(seed=0).view())
print(opinion.probabilities.max(), opinion.value, opinion.suspicion)
