import numpy as np
import pytest

from turncoat import InputError, Pool
from turncoat.agents.lineup import Lineup, parse_others
from turncoat.core.engine import Role


def seated(others, roles=(0, 0, 1, 0), caller=1, seeds=(0,)):
    lineup = Lineup(others, 4)
    numbers = lineup.assign(seeds, [roles] * len(seeds), [caller] * len(seeds))
    return np.delete(np.array(lineup.members)[numbers], caller, axis=1)


def test_a_list_runs_clockwise_from_the_caller_and_a_dict_goes_by_role():
    assert seated(["a", "b", "c"]).tolist() == [["c", "a", "b"]]
    assert seated({"Loyal": "a", Role.TRAITOR: "b"}).tolist() == [["a", "b", "a"]]
    assert seated({"traitor": ["a", "b", "c"]}).tolist() == [["expert", "a", "expert"]]
    assert Lineup({"traitor": "a"}, 4).roles(1) == [Role.TRAITOR]
    assert not Lineup(["a", "a", "a"], 4).mixed


def test_each_seat_draws_from_a_pool_by_weight_and_by_the_seed_alone():
    pool = Pool({"a": 3, "never": 0, "b": 1})
    drawn = seated(pool, seeds=range(8000)) == "a"
    assert drawn.mean(axis=0) == pytest.approx([0.75] * 3, abs=0.02)
    assert drawn.all(axis=1).mean() == pytest.approx(0.75**3, abs=0.02)
    assert np.array_equal(seated(pool, roles=(1, 0, 0, 0), seeds=[77, 5]) == "a", drawn[[77, 5]])


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("expert", "expert"),
        ("search:2", "search:2"),
        ("expert greedy@2", Pool({"expert": 1, "greedy": 2})),
        ("expert:0.5 greedy:2 greedy", Pool({"expert": 0.5, "greedy": 3})),
        ("search:2 search:9:3", Pool({"search:2": 1, "search:9": 3})),
        ("veteran:sly bot.py:Mine:2", Pool({"veteran:sly": 1, "bot.py:Mine": 2})),
        ("sb3:2 torch:7 a@b/run@4", Pool({"sb3:2": 1, "torch:7": 1, "a@b/run": 4})),
        ("loyal=a traitor=b traitor=c@2", {"loyal": "a", "traitor": Pool({"b": 1, "c": 2})}),
        ("+1=a +3=search:5 +2=a", ["a", "a", "search:5"]),
        ("traitor+3=a", {"traitor": [None, None, "a"]}),
    ],
)
def test_the_command_lines_spelling_reads_and_is_written_back(line, meaning):
    assert parse_others(line.split()) == meaning
    again = parse_others(Lineup(meaning, 4).describe().split())
    assert np.array_equal(seated(again, seeds=range(50)), seated(meaning, seeds=range(50)))


def test_a_path_that_exists_is_never_taken_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("run@2", "lr=3"):
        (tmp_path / name).mkdir()
        assert parse_others([name]) == name
    assert parse_others(["run@2@3", "lr=3@2"]) == Pool({"run@2": 3, "lr=3": 2})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Pool("expert"), "several agents"),
        (lambda: Pool({}), "above 0"),
        (lambda: Pool({"a", "b"}), "order"),
        (lambda: Pool({"a": -1}), "0 or more"),
        (lambda: Pool({"a": float("nan")}), "0 or more"),
        (lambda: Pool({"a": "2"}), "0 or more"),
        (lambda: Pool([["a"]]), "single agents"),
        (lambda: Lineup(["a", "b"], 4), "3 other seats"),
        (lambda: Lineup({"trator": "a"}, 4), "did you mean 'traitor'"),
        (lambda: Lineup({"expert": 2}, 4), "turncoat.Pool"),
        (lambda: parse_others(["a", "loyal=b"]), "in one way"),
        (lambda: parse_others(["loyl=b"]), "did you mean 'loyal'"),
        (lambda: parse_others(["+0=b"]), "other seats are"),
        (lambda: parse_others(["a@-1", "a@2"]), "0 or more"),
    ],
)
def test_a_bad_table_is_named(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
