import numpy as np
import pytest

from tests.tables import game_at
from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.stack import Layer
from turncoat.agents.policy_file import About, layout_hash, write_policy
from turncoat.core.engine import Role


def untrained_policy(game, path):
    random = np.random.default_rng(0)

    def tower(outputs):
        sizes = [(game.observation_size, 64), (64, outputs)]
        return Tower([Layer(random.normal(0, 0.1, size), np.zeros(size[1])) for size in sizes])

    roles = [Role.LOYAL] if game.cooperative else list(Role)
    about = About(
        game=game.name,
        layout=layout_hash(game),
        roles=[role.name.lower() for role in roles],
        guide=None,
        sample=False,
        training={},
    )
    actions = len(game.action_names)
    networks = {role: Network(tower(actions + 1), tower(2 * CASES), None) for role in roles}
    write_policy(path, networks, about)
    return str(path)


@pytest.fixture(scope="session")
def policies(tmp_path_factory):
    """The path of a policy file for each game."""
    folder = tmp_path_factory.mktemp("policies")
    games = map(game_at, ["dorasure", "winter"])
    return {
        game.name: untrained_policy(game, folder / f"{game.name}.safetensors") for game in games
    }
