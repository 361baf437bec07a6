import json
import shutil
import tracemalloc
from pathlib import Path

import gymnasium
import minari
import numpy as np
import pytest

from resistance.engine import ENGINE as RESISTANCE
from tests.evaluation import bots
from tests.examples import run_example
from tests.tables import WINTER, game_at
from tests.test_manual import python_in
from turncoat import Game, InputError, Pool, register
from turncoat.cli import main
from turncoat.core import registry
from turncoat.evaluation import read_replay, resolve
from turncoat.evaluation.datasets import read_dataset, record
from turncoat.evaluation.scenarios import STRIDE, custom
from turncoat.evaluation.suite import find_suite

SAMPLE = Path(__file__).parents[2] / "samples" / "dataset-1"


def metadata_of(dataset):
    return list(dataset.storage.get_episode_metadata(dataset.episode_indices))


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def check_by_playing(dataset, game, teacher):
    """Each episode is what its seat sees when the teacher plays the deal."""
    seeds = {}
    for about, episode in zip(metadata_of(dataset), dataset, strict=True):
        seeds.setdefault(about["seed"], {})[about["seat"]] = episode
    for seed, episodes in seeds.items():
        state, steps, agent = game.new(seed), dict.fromkeys(episodes, 0), resolve(teacher, game)
        while not state.done:
            view, episode, step = state.view(), episodes[state.seat], steps[state.seat]
            assert np.array_equal(episode.observations[step], view.observation)
            assert np.array_equal(episode.infos["action_mask"][step], view.action_mask)
            assert episode.infos["decision"][step] == sum(steps.values())
            assert episode.actions[step] == agent.act(view)
            steps[state.seat] += 1
            state.step(episode.actions[step])
        for seat, episode in episodes.items():
            waiting = [0] * (steps[seat] - 1)
            assert episode.rewards.tolist() == [*waiting, state.rewards()[seat]]
            assert episode.terminations.tolist() == [*waiting, True]
            assert not episode.truncations.any() and not episode.infos["action_mask"][-1].any()
            assert np.array_equal(episode.observations[-1], state.observation(seat))
            assert dataset.observation_space.contains(episode.observations[-1])
            assert {len(each) for each in episode.infos.values()} == {steps[seat] + 1}
            assert set(episode.infos["seat"]) == {seat}
            assert set(episode.infos["role"]) == {state.roles()[seat]}
            assert (episode.infos["roles"] == state.roles()).all()
    return len(seeds)


@pytest.mark.parametrize("table", ["dorasure", "winter-5-betrayed", "kuhn"])
def test_each_seat_has_an_episode_of_what_it_saw_and_did(table, tmp_path):
    game = game_at(table)
    record(game, "greedy", tmp_path / "out", games=3, seed=7)
    dataset = minari.MinariDataset(tmp_path / "out" / "data")
    assert check_by_playing(dataset, game, "greedy") == 3
    assert dataset.total_episodes == 3 * game.players
    assert dataset.spec.total_steps == sum(map(len, dataset))
    assert all(episode.infos["by_agent"].all() for episode in dataset)
    about = dataset.storage.metadata["turncoat"]
    assert (about["format"], about["version"], about["games"]) == ("turncoat-dataset", 1, 3)
    assert (about["game"], about["options"]) == (game.name, game.options)
    assert about["layout"] == game.layout_hash


def test_a_seat_that_never_decided_has_no_episode(tmp_path):
    frail = {name: {"life": 1} for name in ("ninja", "hunter", "gladiator", "prince", "paladin")}
    game = Game("dorasure", {"heroes": frail, "gauge": {"flames": []}}, players=5)
    dataset = record(game, "random", tmp_path, games=2, seed=3)
    assert check_by_playing(dataset, game, "random") == 2
    assert dataset.total_episodes < 2 * 5


def test_a_registered_game_is_recorded_by_name_and_recovered(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    register(RESISTANCE)
    words = ["resistance", "expert", "--spies", "1", "--games", "3", "--out", str(tmp_path)]
    assert main(["record", *words]) == 0
    dataset, game = minari.MinariDataset(tmp_path / "data"), Game("resistance", spies=1)
    assert check_by_playing(dataset, game, "expert") == 3
    assert dataset.recover_environment().unwrapped.game.options == game.options


def test_by_default_no_deal_is_one_that_an_evaluation_or_a_suite_plays(tmp_path):
    dataset = record(game_at("kuhn"), "random", tmp_path, games=3)
    starts = {each["seed"] % STRIDE for each in metadata_of(dataset)}
    suites = [find_suite("standard", name) for name in ("dorasure", "dead-of-winter")]
    judged = [scenario.seed for suite in [*suites, custom(1, None)] for scenario in suite.scenarios]
    assert len(starts) == 1 and starts.isdisjoint(seed % STRIDE for seed in judged)


def test_the_command_seats_and_deals_as_eval_does(tmp_path, capsys):
    words = ["dead-of-winter", "greedy", "--players", "3", "--games", "2", "--seed", "4"]
    words += ["--role", "both", "--others", "random", "expert@2"]
    assert main(["record", *words, "--out", str(tmp_path / "out")]) == 0
    assert "Recorded 4 games" in capsys.readouterr().out
    assert main(["eval", *words, "--workers", "1", "--replays", str(tmp_path / "replays")]) == 0

    dataset, games = read_dataset(tmp_path / "out"), {}
    for about, episode in zip(metadata_of(dataset), dataset, strict=True):
        ours = episode.infos["by_agent"][0]
        assert ours == (about["agent"] == "greedy") == (about["role"] == about["scenario"])
        moves = zip(episode.infos["decision"], episode.actions, strict=False)
        games.setdefault((about["game"], about["seed"]), []).extend(moves)
    recorded = [(seed, [a for _, a in sorted(moves)]) for (_, seed), moves in games.items()]
    replays = map(read_replay, (tmp_path / "replays").glob("*.json"))
    assert sorted(recorded) == sorted((replay.seed, replay.actions) for replay in replays)


def test_minari_lists_loads_combines_and_recovers_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    game = Game("dead-of-winter", SAMPLE.with_name("pack-1-winter.toml"), players=3)
    record(game, "random", tmp_path / "winter" / "random-v2", games=1, role="traitor")
    assert list(minari.list_local_datasets()) == ["winter/random-v2"]
    dataset = minari.load_dataset("winter/random-v2")
    assert minari.combine_datasets([dataset, dataset], "twice-v0").total_episodes == 6
    env = dataset.recover_environment()
    _, info = env.reset(seed=0)
    assert env.unwrapped.game_state.roles()[info["seat"]] == 1
    assert (env.unwrapped.game.content_hash, env.unwrapped.game.players) == (game.content_hash, 3)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("winter", {"role": "traitor", "others": "greedy"}),
        ("winter", {"role": "loyal", "others": "random"}),
        ("winter", {"role": "loyal", "partners": "greedy"}),
        ("winter", {"role": "loyal", "others": ["greedy", "random", "expert"]}),
        ("dorasure", {"partners": "trained"}),
    ],
)
def test_the_agents_episodes_repeat_in_the_recovered_environment(table, options, tmp_path):
    dataset = record(game_at(table), "expert", tmp_path, games=3, **options)
    assert "'trained'" not in str(dataset.env_spec.kwargs)
    ours = [
        (a, e) for a, e in zip(metadata_of(dataset), dataset, strict=True) if e.infos["by_agent"][0]
    ]
    assert len(ours) >= 3
    for about, episode in ours:
        env = dataset.recover_environment(seat=about["seat"])
        seen = [env.reset(seed=about["seed"])[0], *(env.step(a)[0] for a in episode.actions)]
        assert np.array_equal(seen, episode.observations)


@pytest.mark.parametrize("table", ["dorasure", "winter"])
def test_a_game_of_the_agent_in_every_seat_repeats_with_the_caller_in_all(table, tmp_path):
    dataset = record(game_at(table), bots.First, tmp_path, games=1, seed=5)
    env = dataset.recover_environment()
    observation, _ = env.reset(seed=5)
    steps = [zip(e.infos["decision"], e.observations, e.actions, strict=False) for e in dataset]
    for _, recorded, action in sorted(step for seat in steps for step in seat):
        assert np.array_equal(observation, recorded)
        observation, _, ended, *_ = env.step(action)
    assert ended


@pytest.mark.parametrize(
    "options",
    [
        {"role": "both"},
        {"role": "traitor", "others": Pool(["greedy", "random"])},
        {"role": "traitor", "others": bots.named("First")},
    ],
)
def test_where_no_single_environment_was_played_none_is_recovered(options, tmp_path):
    with pytest.raises(ValueError, match="cannot be recovered"):
        record("dead-of-winter", "random", tmp_path, games=1, **options).recover_environment()


def test_the_manuals_callback_gives_minaris_collector_infos_of_one_form():
    page = Path(__file__).parents[3] / "docs" / "how-to" / "behaviour-cloning.md"
    exec(python_in(page)[-1], names := {"minari": minari})
    callback, env = names["SeatAndMask"](), gymnasium.make(WINTER, role="traitor", others="random")
    observation, info = env.reset(seed=0)
    steps, ended = [callback(env=env, obs=observation, info=info)], False
    while not ended:
        observation, reward, ended, _, info = env.step(info["action_mask"].argmax())
        steps.append(callback(env=env, obs=observation, info=info, rew=reward, terminated=ended))
    assert {tuple(step["info"]) for step in steps} == {("seat", "action_mask")}
    assert info.keys() > steps[-1]["info"].keys()


def test_a_combined_dataset_opens_and_is_checked_by_its_parts(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    game = game_at("dorasure")
    parts = [record(game, name, tmp_path / f"{name}-v0", games=1) for name in ("random", "greedy")]
    minari.combine_datasets([minari.combine_datasets(parts, "both-v0"), parts[0]], "all-v0")
    assert read_dataset(tmp_path / "all-v0", game).total_episodes == 3 * game.players
    with pytest.raises(InputError, match="holds games of dorasure, not kuhn"):
        read_dataset(tmp_path / "all-v0", game_at("kuhn"))
    with pytest.raises(InputError, match="no recorded dataset"):
        record(game, "random", tmp_path / "all-v0", games=1, overwrite=True)
    shutil.rmtree(tmp_path / "both-v0")
    shutil.rmtree(tmp_path / "random-v0")
    assert read_dataset(tmp_path / "all-v0", game).total_episodes == 3 * game.players
    with pytest.raises(InputError, match="not have the observations and actions of kuhn"):
        read_dataset(tmp_path / "all-v0", game_at("kuhn"))


@pytest.mark.parametrize("name", ["plain", "my games (é).1", "-v3", "a b/c-v1", "data/a-v0", "."])
def test_a_name_that_minari_cannot_list_is_refused_only_in_its_folder(name, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    with pytest.raises(InputError, match="Minari's own folder"):
        record(game_at("kuhn"), "random", tmp_path / "minari" / name, games=1)
    assert not any(tmp_path.iterdir())
    dataset = record(game_at("kuhn"), "random", tmp_path / "mine" / name, games=1)
    assert dataset.spec.version in (0, 1)


class Failing:
    """Fails in its fifteenth game, by when some have been written."""

    def __init__(self, trouble):
        self.trouble, self.games = trouble, 0

    def act(self, view):
        self.games += view.first and view.seat == 0
        if self.games == 15:
            raise self.trouble
        return view.legal_actions[0]


@pytest.mark.parametrize("existing", [False, True])
@pytest.mark.parametrize(
    ("trouble", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (ValueError(), InputError)]
)
def test_a_failure_leaves_everything_as_it_was(trouble, raised, existing, tmp_path):
    game, out = game_at("kuhn"), tmp_path / "new" / "out"
    if existing:
        record(game, "random", out, games=2)
    before = files_in(tmp_path)
    with pytest.raises(raised):
        record(game, Failing(trouble), out, games=30, overwrite=existing)
    assert files_in(tmp_path) == before


def test_running_out_of_room_is_one_line_and_leaves_nothing(tmp_path, capsys):
    resource = pytest.importorskip("resource")
    words = ["record", "dorasure", "expert", "--games"]
    assert main([*words, "1", "--out", str(tmp_path / "fits")]) == 0
    assert (tmp_path / "fits" / "data" / "main_data.hdf5").stat().st_size < 200_000
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, limits[1]))
    try:
        assert main([*words, "100", "--out", str(tmp_path / "full")]) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert capsys.readouterr().err == "turncoat: File too large\n"
    assert [path.name for path in tmp_path.iterdir()] == ["fits"]


def test_forfeited_games_can_be_left_out_but_not_all_of_them(tmp_path):
    game = game_at("kuhn")
    dataset = record(game, Failing(ValueError()), tmp_path / "a", games=30, skip_forfeits=True)
    about = dataset.storage.metadata["turncoat"]
    assert (about["games"], about["forfeited_games"]) == (29, 1)
    assert {each["game"] for each in metadata_of(dataset)} == set(range(30)) - {14}
    illegal = type("Illegal", (), {"act": lambda self, view: 9})
    with pytest.raises(InputError, match="every game was forfeited"):
        record(game, illegal, tmp_path / "b", games=12, skip_forfeits=True)


def test_what_a_kill_leaves_does_not_open_and_the_next_recording_clears_it(tmp_path):
    game, out, killed = game_at("kuhn"), tmp_path / "out", tmp_path / "killed"

    def meanwhile(*_):
        shutil.copytree(out, killed)
        with pytest.raises(InputError, match="is running"):
            record(game, "random", out, games=1)

    record(game, "random", out, games=2, progress=meanwhile)
    with pytest.raises(InputError, match="holds no dataset"):
        read_dataset(killed)
    with pytest.raises(KeyError):
        minari.MinariDataset(killed / ".unfinished")
    record(game, "random", killed, games=1)
    assert [path.name for path in killed.iterdir()] == ["data"]

    (out / "data").rename(out / ".replaced")
    with pytest.raises(InputError, match="--overwrite"):
        record(game, "random", out, games=1)
    assert read_dataset(out).total_episodes == 4


def test_only_a_dataset_is_replaced_and_only_when_asked(tmp_path):
    game, out = game_at("kuhn"), tmp_path / "out"
    record(game, "random", out, games=1)
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        record(game, "random", out, games=2)
    assert record(game, "random", out, games=2, overwrite=True).total_episodes == 4
    assert sorted(path.name for path in out.iterdir()) == ["data", "notes.txt"]

    before = files_in(tmp_path)
    for place in (tmp_path, out / "data", out / "notes.txt", out / "notes.txt" / "below", ""):
        with pytest.raises(InputError):
            record(game, "random", place, games=1, overwrite=True)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    "words", [["exprt"], ["expert", "--games", "0"], ["expert", "--role", "traitor"]], ids=" ".join
)
def test_bad_input_makes_no_folder(words, tmp_path):
    assert main(["record", "dorasure", *words, "--out", str(tmp_path / "out")]) == 2
    assert not any(tmp_path.iterdir())


def test_memory_does_not_grow_with_the_number_of_games(tmp_path):
    class First:
        batch_size = 4

        def act_batch(self, views):
            return views.action_masks.argmax(axis=1)

    def peak(games):
        tracemalloc.start()
        steps = record("dorasure", First, tmp_path / str(games), games=games).total_steps
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most, steps * 4 * game_at("dorasure").observation_size

    _, (few, _), (many, data) = peak(1), peak(4), peak(24)
    assert many - few < data / 4


def test_the_stored_sample_opens_whole():
    game = Game("dorasure", players=2)
    assert check_by_playing(read_dataset(SAMPLE, game), game, "expert") == 1
    assert minari.MinariDataset(SAMPLE / "data").total_episodes == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m["turncoat"].update(version=2), "upgrade Turncoat"),
        (lambda m: m["turncoat"].update(layout="0" * 16), "another layout"),
        (lambda m: m["turncoat"].update(game="kuhn"), "games of kuhn"),
        (lambda m: m.pop("turncoat"), "not recorded by Turncoat"),
        (lambda m: m.pop("action_space"), "no spaces"),
        (lambda m: m.update(total_episodes=3), "2 of 3 episodes"),
    ],
)
def test_a_dataset_that_does_not_fit_is_refused(change, message, tmp_path):
    path = shutil.copytree(SAMPLE, tmp_path / "copy") / "data" / "metadata.json"
    change(metadata := json.loads(path.read_text()))
    path.write_text(json.dumps(metadata))
    with pytest.raises(InputError, match=message):
        read_dataset(tmp_path / "copy", game_at("dorasure"))


def test_a_truncated_dataset_is_refused(tmp_path):
    path = shutil.copytree(SAMPLE, tmp_path / "copy") / "data" / "main_data.hdf5"
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="truncated"):
        read_dataset(tmp_path / "copy")


def test_a_clone_agrees_with_its_teacher_on_unseen_games_and_beats_random(tmp_path):
    record(game_at("dorasure-2-easy"), "expert", tmp_path, games=200)
    agreement, chance, results = run_example("behaviour_cloning.py")["main"](tmp_path, games=300)
    clone, random = results.results
    assert agreement > chance + 0.25
    assert clone.interval[0] > random.interval[1]
    assert results.forfeited_games == 0
