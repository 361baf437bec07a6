"""Mixed tables, positions and forfeits, in every form of environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import turncoat
from tests.tables import DORASURE, WINTER, both_games, game_at
from turncoat import InputError, Pool
from turncoat.adapters.environments import gymnasium_env, vector_env
from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline

WINTER_BETRAYED = game_at("winter-5-betrayed")


class Witness(Agent):
    """Plays its first legal action, and notes where it sat."""

    def __init__(self):
        self.seats, self.roles = set(), set()

    def act(self, view):
        assert view.history
        self.seats.add(view.seat)
        self.roles.add(view.field("me.betrayer"))
        return view.legal_actions[0]


def play_a_while(env):
    env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(12):
        env.step(env.action_space.sample())


@pytest.mark.parametrize("make", [gymnasium_env, vector_env])
def test_others_sit_clockwise_or_by_role(make):
    left, right = Witness(), Witness()
    env = make(game_at("winter"), seat=2, others=[left, "random", right])
    play_a_while(env)
    assert (left.seats, right.seats) == ({3}, {1})

    loyal, traitor = Witness(), Witness()
    env = make(WINTER_BETRAYED, role="loyal", others={"loyal": loyal, "traitor": traitor})
    play_a_while(env)
    assert (loyal.roles, traitor.roles, len(loyal.seats)) == ({0}, {1}, 3)


@pytest.mark.parametrize(
    "others",
    [
        Pool({"expert": 2, "random": 1, "greedy": 1}),
        ["random", Pool(["greedy", "expert"]), "random"],
        {"traitor": "random"},
    ],
)
def test_a_mixed_table_is_the_same_in_the_single_and_the_vector_form(others):
    native = gymnasium.make_vec(WINTER, 3, role="loyal", others=others)
    plain = gymnasium.make_vec(WINTER, 3, "sync", role="loyal", others=others)
    native.action_space.seed(0)
    assert data_equivalence(native.reset(seed=0), plain.reset(seed=0), exact=True)
    games = 0
    while games < 4:
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), plain.step(actions)
        assert all(np.array_equal(a, b) for a, b in zip(ours[:4], theirs[:4], strict=True))
        games += ours[2].sum()


@pytest.mark.parametrize("make", [gymnasium_env, vector_env])
def test_a_seat_that_never_has_the_role_is_refused(make):
    with pytest.raises(InputError, match="no decision to a traitor seat numbered 0"):
        make(game_at("kuhn"), role="traitor", seat=0).reset(seed=0)


def midgame(game):
    state, bot = game.new(4), baseline(game, "expert")
    for _ in range(30):
        state.step(bot.act(state.view()))
    return state


@both_games
def test_every_form_plays_on_from_a_copy_of_a_position(name):
    game = turncoat.Game(name)
    state = midgame(game)
    before, options = bytes(state.record), {"state": state}
    single, vector = gymnasium_env(game, seat="all"), vector_env(game, 2, seat="all")
    aec, parallel = turncoat.aec_env(game), turncoat.parallel_env(game)
    native = turncoat.sb3_vec_env(game, 2, seat="all")
    native.set_options(options)
    for env in (single, vector, aec, parallel):
        env.reset(options=options)
    assert np.array_equal(native.reset()[1], state.observation())
    assert single.game_seed is None
    twin = state.copy()
    while not twin.done:
        action, agent = twin.legal_actions()[-1], f"player_{twin.seat}"
        twin.step(action)
        aec.step(action)
        parallel.step({agent: action})
        assert np.array_equal(single.step(action)[0], twin.observation())
        assert np.array_equal(vector.step([action] * 2)[0][1], twin.observation())
    assert aec.game_state.history(0) == parallel.game_state.history(0) == twin.history(0)
    assert bytes(state.record) == before
    assert vector.step([0, 0])[4]["action_mask"].any(axis=1).all()


def test_among_others_a_position_seats_the_caller_by_its_role():
    state = turncoat.Game("dead-of-winter").new(0).edited(betrayer=2, morale=3)
    single = gymnasium.make(WINTER, role="traitor")
    vector = gymnasium.make_vec(WINTER, 2, role="traitor")
    observation, info = single.reset(seed=0, options={"state": state})
    observations, infos = vector.reset(seed=0, options={"state": [state, None]})
    assert info["seat"] == infos["seat"][0] == 2
    assert np.array_equal(observation, observations[0])
    assert np.array_equal(observations[1], single.reset(seed=1)[0])
    with pytest.raises(InputError, match="has no traitor seat"):
        single.reset(options={"state": state.edited(betrayer="nobody")})


@pytest.mark.parametrize("make", [gymnasium_env, vector_env, turncoat.aec_env])
def test_a_position_that_the_rules_cannot_trust_is_refused(make):
    game = game_at("dorasure")
    env, written, over = make(game), midgame(game), game.new(0)
    written.record.heroes[0].place = 120
    over.forfeit()
    for state, cause in (
        (written, r"written to \(heroes\)"),
        (turncoat.State(game, game.engine.state()), "bare record"),
        (over, "game is over"),
        (game_at("dorasure-5").new(0), "players=5"),
        (game_at("winter").new(0), "from dead-of-winter"),
        (turncoat.Game(game, {"dragon": {"life": 19}}).new(0), "another content pack"),
        (game.new(0).view(), "turncoat.State"),
    ):
        with pytest.raises(InputError, match=cause):
            env.reset(options={"state": state})


@pytest.mark.parametrize("seat", ["all", 0])
def test_an_illegal_action_can_forfeit_the_game(seat):
    game, options = WINTER_BETRAYED, {"seat": seat, "illegal": "forfeit", "extras": ["summary"]}
    single, vector = gymnasium_env(game, **options), vector_env(game, 2, **options)
    _, info = single.reset(seed=1)
    illegal = int(info["action_mask"].argmin())
    with pytest.raises(InputError, match="whole number from 0"):
        single.step(-1)
    _, reward, ended, _, info = single.step(illegal)
    assert (reward, ended, info["summary"]["outcome"]) == (0, True, "forfeit")

    legal = vector.reset(seed=0)[1]["action_mask"][0].argmax()
    with pytest.raises(InputError, match="whole number from 0"):
        vector.step([illegal, -1])
    _, rewards, ended, _, infos = vector.step([legal, illegal])
    assert (rewards.tolist(), ended.tolist()) == ([0, 0], [False, True])
    assert infos["summary"]["outcome"].tolist() == [None, "forfeit"]
    if seat == "all":
        winners = (info["roles"] != info["roles"][0]).tolist()
        assert info["rewards"].tolist() == infos["rewards"][1].tolist() == winners
        assert any(winners)
    assert not vector.step(vector.action_space.sample())[2].any()


def test_pettingzoo_agents_can_forfeit():
    aec = turncoat.aec_env(WINTER_BETRAYED, illegal="forfeit")
    parallel = turncoat.parallel_env(WINTER_BETRAYED, illegal="forfeit")
    aec.reset(seed=1)
    parallel.reset(seed=1)
    illegal = aec.last()[0]["action_mask"].argmin()
    aec.step(illegal)
    assert aec.rewards == parallel.step({"player_0": illegal})[1]
    assert (aec.rewards["player_0"], max(aec.rewards.values())) == (0, 1)
    assert all(aec.terminations.values())


def test_stock_dqn_is_told_of_masks_and_trains_by_forfeits():
    from stable_baselines3 import DQN

    for make in (
        lambda **o: gymnasium.make(DORASURE, **o),
        lambda **o: turncoat.sb3_vec_env("dorasure", **o),
    ):
        with pytest.raises(ValueError, match=r'action mask.*illegal="forfeit"'):
            DQN("MlpPolicy", make(), buffer_size=200, learning_starts=10, seed=0).learn(400)
        model = DQN("MlpPolicy", make(illegal="forfeit"), buffer_size=200, seed=0).learn(150)
        assert model.num_timesteps >= 150


@pytest.mark.parametrize("make", [gymnasium_env, vector_env])
def test_when_another_agent_raises_the_caller_never_takes_its_decision(make):
    class Faulty(Agent):
        def act(self, view):
            raise KeyError("my bug")

    env = make(game_at("kuhn"), seat=0, others=Faulty())
    env.reset(seed=0)
    action = env.action_space.sample()
    with pytest.raises(KeyError, match="my bug"):
        env.step(action)
    with pytest.raises(InputError, match="call reset"):
        env.step(action)
    assert env.reset()[1]["seat"] == 0


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_an_id_takes_a_game_but_never_changes_its_revision(make):
    assert make(WINTER, game=WINTER_BETRAYED).unwrapped.game.options == WINTER_BETRAYED.options
    with pytest.raises(InputError, match="ends in -v0"):
        make(WINTER, game=WINTER_BETRAYED.with_options(revision=0))


@pytest.mark.parametrize("options", [{"role": "traitor"}, {"betrayer": "never"}, {"players": 2}])
@pytest.mark.parametrize("build", [gymnasium_env, vector_env])
def test_an_agent_that_takes_no_seat_is_refused(build, options):
    with pytest.raises(InputError, match="greedy takes no seat: it is named for traitor seats"):
        build("dead-of-winter", others={"traitor": "greedy"}, **options)
