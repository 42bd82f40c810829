import os
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.body import floor, rotations
from models.body.kinematics import forward, headings
from models.body.skeleton import BODY
from studio.errors import StudioError
from studio.formats import read_motion, write_motion


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("motion")


@given(seed=st.integers(0, 1000), suffix=st.sampled_from([".bvh", ".npz", ".BVH"]), fps=st.sampled_from([24, 30, 60]))
def test_what_is_written_reads_back(folder, wobble, seed, suffix, fps):
    motion = wobble(seed, 20, size=4).resampled(fps)
    (path,) = write_motion([motion], folder / f"take{suffix}", overwrite=True)
    back = read_motion(path)
    assert back.fps == fps
    np.testing.assert_allclose(forward(back).places, forward(motion).places, atol=2e-4)


def test_each_dancer_gets_a_file_and_none_is_written_if_one_would_be_replaced(tmp_path, wobble):
    paths = write_motion([wobble(0)] * 3, tmp_path / "a.bvh")
    assert [path.name for path in paths] == ["a.bvh", "a-2.bvh", "a-3.bvh"]
    assert len({round(float(read_motion(path).root[0, 0]), 1) for path in paths}) == 3
    paths[0].unlink()
    with pytest.raises(StudioError, match="already exists"):
        write_motion([wobble(0)] * 3, tmp_path / "a.bvh")
    assert sorted(tmp_path.iterdir()) == paths[1:]


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_an_official_aist_pickle_is_scaled_and_grounded(tmp_path, wobble, protocol):
    motion = floor.grounded(wobble(3))
    fast = motion.resampled(60).moved([0, 0.9, 0])
    poses = np.pad(rotations.to_vectors(fast.xyzw).reshape(180, 66), [(0, 0), (0, 6)])
    clip = {"smpl_poses": poses, "smpl_trans": fast.root * 93, "smpl_scaling": np.array([93.0]), "loss": np.float32(1)}
    (tmp_path / "clip.pkl").write_bytes(pickle.dumps(clip, protocol))
    back = read_motion(tmp_path / "clip.pkl")
    assert (len(back), back.fps) == (90, 30)
    np.testing.assert_allclose(back.root[:, 1], motion.root[:, 1], atol=0.02)


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "clip.pkl").write_bytes(pickle.dumps({"smpl_poses": MakesAFolder()}))
    with pytest.raises(StudioError, match="only arrays are safe"):
        read_motion(tmp_path / "clip.pkl")
    assert not (tmp_path / "made").exists()


@given(suffix=st.sampled_from([".bvh", ".npz"]), share=st.floats(0, 0.9))
def test_a_file_cut_short_is_refused_by_name(folder, wobble, suffix, share):
    (path,) = write_motion([wobble(0, 40)], folder / f"cut{suffix}", overwrite=True)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(StudioError, match=f"cut{suffix}"):
        read_motion(path)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "    ").replace(" ", "\t") + "\n\n",
        lambda text: text.replace("JOINT ", "JOINT mixamorig:").replace("ROOT ", "ROOT mixamorig:"),
    ],
)
def test_a_bvh_saved_by_another_program_reads_the_same(tmp_path, wobble, resave):
    (path,) = write_motion([wobble(0)], tmp_path / "a.bvh")
    (tmp_path / "b.bvh").write_bytes(resave(path.read_text()).encode())
    assert read_motion(tmp_path / "b.bvh") == read_motion(path)


def test_another_skeleton_is_carried_over_to_ours(tmp_path, wobble):
    motion = wobble(4, 200)
    (path,) = write_motion([motion], tmp_path / "a.bvh")
    text = path.read_text().replace("LeftHand", "l_wrist").replace("RightHand", "r_wrist").replace("Foot", "Ankle")
    path.write_text(text)
    limbs = [BODY.pair(part) for part in ("UpLeg", "Foot", "Arm", "Hand")]
    ours, theirs = (forward(m).places[:, limbs] for m in (motion, read_motion(path)))
    reaches = [np.linalg.norm(places[:, 1::2] - places[:, ::2], axis=-1) for places in (ours, theirs)]
    np.testing.assert_allclose(*reaches, atol=0.01)
    np.testing.assert_allclose(ours[:, 3, :, 1] - ours[:, 2, :, 1], theirs[:, 3, :, 1] - theirs[:, 2, :, 1], atol=0.01)


def test_bvh_files_from_many_programs_stand_upright(data):
    for path in sorted((data / "formats/bvh").glob("*.bvh")):
        motion = read_motion(path)
        heights = forward(motion).places[..., 1]
        assert 1.2 < np.median(heights[:, BODY.index("Head")]) < 1.8, path.name
        assert 0.03 < np.quantile(heights[:, floor.ANKLES].min(axis=1), 0.2) < 0.12, path.name
        assert np.cos(headings(motion)).mean() > 0, path.name


def test_a_z_up_clip_reads_as_its_y_up_twin(tmp_path, wobble):
    for name, motion in [("y.npz", wobble(5)), ("z.npz", wobble(5).turned([np.pi / 2, 0, 0]))]:
        poses = rotations.to_vectors(motion.xyzw).reshape(90, 66)
        np.savez(tmp_path / name, poses=np.pad(poses, [(0, 0), (0, 90)]), trans=motion.root, mocap_framerate=30)
    np.testing.assert_allclose(
        *(forward(read_motion(tmp_path / name)).places for name in ("y.npz", "z.npz")), atol=1e-4
    )
