import itertools

import gymnasium
import numpy as np
import pytest
from moviepy import VideoFileClip

from tests.tables import DORASURE, TABLES, WINTER, every_table, game_at
from turncoat.adapters.rendering import rgb_array, scene_of
from turncoat.agents.baselines import baseline
from turncoat.drawing.scene import HEIGHT, WIDTH, Box, Label, Panel, Path, text_width

painted = pytest.mark.parametrize("table", [table for table in TABLES if table != "kuhn"])


def moments(table, agent, seed):
    game = game_at(table)
    state, player = game.new(seed), baseline(game, agent)
    while not state.done:
        yield state
        state.step(player.act(state.view()))
    yield state


def extent(shape):
    if isinstance(shape, Box):
        return [(shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height)]
    if isinstance(shape, Path):
        return shape.points
    width = text_width(shape.text, shape.size, shape.bold)
    left = shape.x - width * {"start": 0, "middle": 0.5, "end": 1}[shape.align]
    return [(left, shape.y), (left + width, shape.y)]


@every_table
def test_a_picture_depends_on_the_seats_view_alone(table):
    state = game_at(table).new(0)
    picture = rgb_array(state.view())
    assert (picture.shape, picture.dtype) == ((HEIGHT, WIDTH, 3), np.uint8)
    assert np.array_equal(picture, rgb_array(state.resample(state.seat, 1).view()))
    state.step(state.legal_actions()[-1])
    assert not np.array_equal(picture, rgb_array(state.view()))


@painted
@pytest.mark.parametrize("agent", ["random", "expert"])
def test_everything_stays_inside_its_panel(table, agent):
    for number, state in enumerate(moments(table, agent, seed=1)):
        if number % 5 and not state.done:
            continue
        seat = None if number % 2 else state.seat
        record = state.record if seat is None else state.view().record
        scene = scene_of(state.game, record, seat)
        for one, other in itertools.combinations(scene.panels, 2):
            across = one.x + one.width <= other.x or other.x + other.width <= one.x
            assert across or one.y + one.height <= other.y or other.y + other.height <= one.y
        for panel in scene.panels:
            assert panel.x + panel.width <= WIDTH
            assert panel.y + panel.height <= HEIGHT
        for panel in [*scene.panels, *scene.narrow()]:
            for shape in panel.shapes:
                inside = (
                    0 <= x <= panel.width and 0 <= y <= panel.height for x, y in extent(shape)
                )
                assert all(inside), (panel.name, shape)


def test_long_words_are_wrapped_and_then_cut_to_fit():
    panel = Panel("", 0, 0, 100, 100, "#000")
    panel.paragraph(0, 0, "a few short words " + "W" * 600, room=60, lines=3)
    assert [type(shape) for shape in panel.shapes] == [Label] * 3
    assert all(text_width(line.text, line.size) <= 60 for line in panel.shapes)
    assert panel.shapes[-1].text.endswith("...")


@pytest.mark.parametrize("env_id", [DORASURE, WINTER])
def test_record_video_writes_a_film(env_id, tmp_path):
    env = gymnasium.make(env_id, render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(
        env, str(tmp_path / "films"), episode_trigger=lambda _: True
    )
    env.reset(seed=0)
    for _ in range(3):
        env.step(env.action_space.sample())
    env.close()
    with VideoFileClip(str(next(tmp_path.glob("films/*.mp4")))) as film:
        assert (tuple(film.size), film.n_frames) == ((WIDTH, HEIGHT), 4)
