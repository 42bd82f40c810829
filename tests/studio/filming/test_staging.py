import numpy as np
import pytest
from scipy.spatial.distance import pdist

from render.skinning import dual_quaternions, skin
from studio.errors import StudioError
from studio.staging import CAMERAS, MOST_DANCERS, Shot, formation, stage
from studio.video import troupe

WIDE = (1280, 720)


def eyes(scene, times):
    return np.array([view.eye for view in scene.views(np.array(times, float), WIDE)])


def farthest_out(scene, size):
    """How near the skin comes to the picture's edge, where 1 is on it."""
    mesh, times, farthest = troupe(len(scene.motions)), np.arange(0, 6, 1 / 11), 0
    for pose, view in zip(dual_quaternions(mesh, scene.bones(times)), scene.views(times, size), strict=True):
        assert view.eye[1] > 0.1
        x, y, z = view.axes @ (skin(mesh, pose)[:3] - view.eye[:, None])
        assert (z < 0).all()
        farthest = max(
            farthest, np.abs(x / z).max() * 2 * view.focal / size[0], np.abs(y / z).max() * 2 * view.focal / size[1]
        )
    return farthest


@pytest.mark.parametrize("size", [WIDE, (720, 1280), (2000, 200), (200, 2000)])
@pytest.mark.parametrize("dancers", [1, 4])
@pytest.mark.parametrize("camera", [name for name in CAMERAS if name not in ("close", "fixed")])
def test_a_following_camera_fills_the_picture_and_never_cuts_the_figure(flailing, camera, dancers, size):
    assert 0.75 < farthest_out(stage([flailing(seed) for seed in range(dancers)], shots=camera), size) < 1


@pytest.mark.parametrize("size", [WIDE, (720, 1280)])
@pytest.mark.parametrize("corner", [(-0.7, 0, 0.7), (0.7, 0, -0.7)])
def test_the_fixed_camera_takes_in_a_dancer_a_metre_off_the_spot(standing, corner, size):
    assert farthest_out(stage([standing.moved(corner)], shots="fixed"), size) < 1


def test_the_fixed_camera_never_moves(flailing):
    assert np.ptp(eyes(stage([flailing()], shots="fixed"), range(6)), axis=0).max() == 0


def test_the_follow_camera_goes_along_without_jolts(standing):
    walk = standing[np.zeros(150, int)].moved(np.clip(np.arange(150) / 30 - 2, 0, 1)[:, None] * [1.5, 0, 0])
    path = eyes(stage([walk]), np.arange(300) / 60)
    assert path[-1] - path[0] == pytest.approx([1.5, 0, 0], abs=1e-4)
    assert np.abs(np.diff(path, 2, axis=0)).max() * 60**2 < 4  # m/s²; the dancer starts and stops at once


def test_the_orbit_goes_once_round(standing):
    front, side, back, again = (eyes(stage([standing], shots="orbit"), [t])[0] for t in (0, 10, 20, 40))
    assert min(front[2], side[0], -back[2]) > 3
    assert again == pytest.approx(front, abs=1e-4)


def test_shots_cut_on_their_frame_in_any_order_given(standing):
    cut = eyes(stage([standing], shots=[Shot(0.1 + 0.2, "side"), Shot(0.1, "low")]), np.arange(12) / 30)
    assert np.allclose(cut[:9], eyes(stage([standing], shots="low"), [0]), atol=1e-5)
    assert np.allclose(cut[9:], eyes(stage([standing], shots="side"), [0]), atol=1e-5)


@pytest.mark.parametrize("dancers", range(2, MOST_DANCERS + 1))
def test_formations_leave_room_and_put_the_lead_in_front(dancers):
    spots = formation(dancers)
    assert spots.shape == (dancers, 3)
    assert pdist(spots).min() > 1.75
    assert spots[0, 2] == spots[:, 2].max()


def test_a_soloist_stands_at_the_centre():
    assert not formation(1).any()


def test_what_cannot_be_staged_is_refused(standing):
    for motions in (
        [],
        [standing] * (MOST_DANCERS + 1),
        [standing[:0]],
        [standing.moved([np.nan] * 3)],
        [standing.moved([1e9] * 3)],
    ):
        with pytest.raises(StudioError):
            stage(motions)
    with pytest.raises(StudioError, match="drone"):
        stage([standing], shots="drone")
