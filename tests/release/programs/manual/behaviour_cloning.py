import minari
from turncoat.evaluation.datasets import record

record("dorasure", "expert", "datasets/two-games", games=2)
dataset = minari.MinariDataset("datasets/two-games/data")
for episode in dataset:
    masks = episode.infos["action_mask"]
    print(episode.observations.shape, masks.shape, episode.actions.shape, episode.rewards.sum())
