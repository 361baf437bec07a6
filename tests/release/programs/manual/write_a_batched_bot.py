import torch
from turncoat.evaluation import evaluate, print_results


class Mlp:
    network = None

    @torch.inference_mode()
    def act_batch(self, views):
        if self.network is None:  # Untrained: load your own weights in __init__ instead.
            inputs, actions = views.game.observation_size, len(views.game.action_names)
            layers = torch.nn.Linear(inputs, 128), torch.nn.ReLU(), torch.nn.Linear(128, actions)
            self.network = torch.nn.Sequential(*layers)
        logits = self.network(torch.from_numpy(views.observations))
        logits.masked_fill_(torch.from_numpy(views.action_masks == 0), -torch.inf)
        totals = logits.softmax(1).cumsum(1)
        draws = torch.rand(len(views), 1) * totals[:, -1:]
        return torch.searchsorted(totals, draws, right=True)[:, 0]


print_results(evaluate("dorasure", Mlp, games=20), brief=True)
