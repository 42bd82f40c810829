from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from studio.staging import CAMERA_REACH, CAMERAS, MOST_DANCERS, formation, stage
from studio.video import frames

SIZE = (640, 360)


def still(scene, size=SIZE):
    """Y, Cb and Cr, each at full size."""
    (frame,) = frames(scene, start=0, end=0, size=size)
    luma, chroma = np.split(frame.astype(int), [size[0] * size[1]])
    return luma.reshape(size[::-1]), *chroma.reshape(2, size[1] // 2, -1).repeat(2, 1).repeat(2, 2)


def pixel(scene, place):
    (view,) = scene.views(np.zeros(1), SIZE)
    x, y, z = view.axes @ (np.array(place) - view.eye)
    return int(SIZE[1] / 2 + view.focal * y / z), int(SIZE[0] / 2 - view.focal * x / z)


@pytest.fixture(scope="module")
def empty_stage(standing):
    return still(stage([standing.moved([50, 0, 0])], shots="fixed"))[0]


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_slice_of_the_motion_gives_the_same_pixels_as_the_whole(flailing, camera):
    whole = stage([flailing(0), flailing(1)], shots=camera)
    part = [motion.between(3.9 - CAMERA_REACH, 4.1 + CAMERA_REACH) for motion in whole.motions]
    alone = frames(stage(part, shots=camera, start=3.9 - CAMERA_REACH), start=3.9, end=4.1, size=(160, 90), fps=60)
    assert np.array_equal(list(alone), list(frames(whole, start=2, end=4.1, size=(160, 90), fps=60))[-12:])


def test_several_readers_can_draw_at_once(flailing):
    scene = stage([flailing()])
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: list(frames(scene, start=0, end=0.5, size=(160, 90))), range(3))
    assert all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize("size", [(16, 16), (18, 1002), (1002, 18), (330, 186)])
@pytest.mark.parametrize("dancers", [1, MOST_DANCERS])
def test_every_size_stays_in_the_legal_range(flailing, size, dancers):
    luma, blue, red = still(stage([flailing(seed) for seed in range(dancers)], shots="close"), size)
    assert 16 < luma.min() <= luma.max() <= 240
    assert 16 <= min(blue.min(), red.min()) <= max(blue.max(), red.max()) <= 240


@pytest.mark.parametrize("front", [0, 1])
def test_the_nearer_dancer_hides_the_farther(standing, front):
    places = np.roll([(0, 0, 0.4), (0, 0, -0.4)], front, axis=0)
    scene = stage([standing.moved(by) for by in places - formation(2)], shots="fixed")
    red = still(scene)[2][pixel(scene, (0, 1.15, 0.48))]
    assert red > 150 if front == 0 else red < 110  # the first is coral and the second teal


def test_a_foot_darkens_the_floor_only_while_it_is_down(standing, empty_stage):
    def light_by_the_toe(height):
        scene = stage([standing.moved([0, height, 0])], shots="fixed")
        at = pixel(scene, (-0.12, 0, 0.175))
        return still(scene)[0][at] / empty_stage[at]

    assert light_by_the_toe(0) < light_by_the_toe(0.4) - 0.1


def test_the_shadow_falls_away_from_the_key_light(standing, empty_stage):
    scene = stage([standing], shots="fixed")
    light = still(scene)[0] / empty_stage
    assert light[pixel(scene, (1.0, 0, -0.82))] < 0.85
    assert light[pixel(scene, (-1.0, 0, -0.82))] > 0.98


def test_the_backdrop_has_no_bands_and_no_horizon(empty_stage):
    rows = empty_stage[:, 280:360].mean(axis=1)
    assert np.ptp(rows) > 60
    assert np.abs(np.diff(rows[:240], 2)).max() < 0.8  # a band's edge would be a step of 1
