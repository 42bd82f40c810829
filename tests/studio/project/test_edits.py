import numpy as np
import pytest

from models.body.features import UPPER_JOINTS
from models.body.kinematics import forward
from models.body.motion import FPS, frame_at
from studio.audio.grid import Grid
from studio.errors import StudioError
from studio.project import Project

EDITS = {
    "regenerate": lambda project, start, end: project.regenerate(start, end, seed=1),
    "use_take": lambda project, start, end: project.use_take(2, start, end),
    "mirror": lambda project, start, end: project.mirror(start, end),
    "copy": lambda project, start, end: project.copy(0.5, 0.5 + end - start, to=start),
}


def jolts(motion):
    """For each frame, the largest change in any joint's velocity, in m/s."""
    return np.linalg.norm(np.diff(forward(motion).places, 2, axis=0), axis=-1).max(axis=1) * FPS


def limb_distance(one, other):
    one, other = (forward(motion).places - motion.root[:, None] for motion in (one, other))
    return np.linalg.norm(one - other, axis=-1).mean()


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_only_its_span_and_joins_it_smoothly(project, bar, name):
    start, end = bar(5), bar(9)
    before = [project.motion(dancer) for dancer in (0, 1)]
    EDITS[name](project, start, end)
    for dancer, old in enumerate(before):
        new = project.motion(dancer)
        assert new.between(0, start) == old.between(0, start)
        assert new.between(end + 0.04 * (name == "copy"), 999) == old.between(end + 0.04 * (name == "copy"), 999)
        assert limb_distance(new.between(start, end), old.between(start, end)) > 0.03
        for join in (frame_at(start), frame_at(end)):
            assert jolts(new)[join - 4 : join + 3].max() < 6  # the size of a visible pop


@pytest.mark.parametrize("edit", [*EDITS.values(), lambda project, *_: project.propose()], ids=[*EDITS, "propose"])
def test_edits_flow_around_a_lock(project, bar, edit):
    before = project.motion()
    project.lock(bar(6), bar(7))
    edit(project, bar(5), bar(9))
    project.use_camera("low")
    assert project.motion().between(bar(6), bar(7)) == before.between(bar(6), bar(7))
    assert project.motion() != before
    assert [shot.camera for shot in project.state.cameras] == ["low", "follow", "low"]


@pytest.mark.parametrize("name", EDITS)
def test_a_locked_span_refuses_edits_until_it_is_unlocked(project, bar, name):
    project.lock(bar(4), bar(8))
    with pytest.raises(StudioError, match="is locked"):
        EDITS[name](project, bar(5), bar(7))
    project.unlock(bar(5), bar(7))
    EDITS[name](project, bar(5), bar(7))
    assert len(project.state.locks) == 2


def test_regenerating_one_dancer_leaves_the_other(project, bar):
    lead, second = project.motion(0), project.motion(1)
    project.regenerate(bar(3), bar(5), dancer=1)
    assert project.motion(0) == lead
    assert project.motion(1) != second


def test_regenerating_the_upper_body_keeps_the_legs_and_the_path(project, bar):
    before = project.motion()
    project.regenerate(bar(3), bar(5), part="upper")
    after = project.motion()
    assert np.array_equal(after.root, before.root)
    assert np.array_equal(np.delete(after.xyzw, UPPER_JOINTS, 1), np.delete(before.xyzw, UPPER_JOINTS, 1))
    assert after != before


def test_a_seed_repeats_and_controls_matter(project, bar):
    results = []
    for settings in ({"seed": 7}, {"seed": 7}, {"seed": 7, "controls": {"style": "krump"}}, {}, {}):
        project.regenerate(bar(3), bar(5), dancer=0, **settings)
        results.append(project.motion())
        project.undo()
    assert [result == results[0] for result in results] == [True, True, False, False, False]
    assert results[3] != results[4]


def test_alternatives_gather_and_any_can_be_picked_after_reopening(project, bar):
    span, before = (bar(3), bar(5)), project.motion()
    project.regenerate(*span, alternatives=2)
    project.regenerate(*span)
    latest, project = project.motion(), Project(project.folder)
    versions = []
    for number in range(4):
        project.pick(number, *span)
        versions.append(project.motion())
    assert (versions[0], versions[3]) == (before, latest)
    assert len({version.xyzw.tobytes() for version in versions}) == 4


def test_alternatives_respect_locks_and_go_when_their_neighbours_change(project, bar):
    project.regenerate(bar(3), bar(5))
    project.lock(bar(3), bar(4))
    with pytest.raises(StudioError, match="locked"):
        project.pick(0, bar(3), bar(5))
    project.undo()
    project.mirror(bar(5), bar(6))
    with pytest.raises(StudioError, match="no alternative"):
        project.pick(0, bar(3), bar(5))


def test_the_middle_of_an_edit_is_the_motion_that_was_asked_for(project, bar):
    def middle(motion, first):
        start = frame_at(bar(first + 1))
        return motion[start : start + 2 * FPS]

    first, second = project.motion(), project.motion(take=2)
    project.copy(bar(2), bar(6), to=bar(10))
    assert limb_distance(middle(project.motion(), 10), middle(first, 2)) < 0.04
    project.mirror(bar(2), bar(6))
    assert limb_distance(middle(project.motion(), 2), middle(first.mirrored(), 2)) < 0.04
    project.use_take(2, bar(2), bar(6))
    assert limb_distance(middle(project.motion(), 2), middle(second, 2)) < 0.04


def test_a_copy_of_whole_bars_fills_whole_bars(project, bar):
    for first in range(5, 12):
        project.copy(bar(2), bar(4), to=bar(first), dancer=0)
        copied = project.state.cut[0][1]
        assert (copied.start, copied.end) == (frame_at(bar(first)), frame_at(bar(first + 2)))
        project.undo()


def test_going_back_to_a_take_restores_it_exactly(project, bar):
    project.regenerate(bar(3), bar(5))
    project.use_take(1, bar(3), bar(5))
    assert project.motion() == project.motion(take=1)


def test_cameras_cut_on_beats_and_leave_the_motion(project):
    before = project.motion()
    project.use_camera("orbit", 5.11, 9.87)
    shots = project.state.cameras
    assert [shot.camera for shot in shots] == ["follow", "orbit", "follow"]
    assert {shots[1].start, shots[1].end} <= set(map(frame_at, project.analysis.beats))
    assert project.motion() == before


def test_a_proposal_follows_the_sections_and_prefers_starred_takes(project):
    project.star(2)
    project.star(3)
    project.propose(seed=1)
    cut, sections = project.state.cut[0], project.analysis.sections
    assert {piece.take for piece in cut} == {2, 3}
    assert {piece.start for piece in cut} <= {frame_at(section.start) for section in sections}
    for label in {section.label for section in sections}:
        starts = [frame_at(section.start) for section in sections if section.label == label]
        assert len({piece.take for piece in cut for start in starts if piece.start <= start < piece.end}) == 1
    assert all(jolts(project.motion())[piece.start - 4 : piece.start + 3].max() < 6 for piece in cut[1:])
    assert len(project.state.cameras) >= len(sections)
    assert {shot.start for shot in project.state.cameras} <= {0, *map(frame_at, project.analysis.downbeats)}


def test_a_proposal_has_the_dancers_of_the_takes_that_it_uses(project):
    project.star(project.add_takes(dancers=1)[0].number)
    project.propose()
    assert len(project.state.cut) == 1


def test_correcting_the_grid_keeps_the_motion(project):
    before, tempo = project.motion(), project.analysis.tempo
    project.set_grid(Grid(pace="half"))
    assert Project(project.folder).analysis.tempo == pytest.approx(tempo / 2, rel=0.02)
    assert project.motion() == before


def test_an_edit_writes_only_its_own_frames(project, bar):
    objects = project.folder / "objects"
    before = set(objects.iterdir())
    project.regenerate(bar(3), bar(4), dancer=0)
    frames = frame_at(bar(4)) - frame_at(bar(3))
    assert sum(path.stat().st_size for path in set(objects.iterdir()) - before) < frames * 400 + 5000


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda project: project.regenerate(9, 3), "nothing from 9"),
        (lambda project: project.regenerate(500, 600), "nothing from 500"),
        (lambda project: project.mirror(float("nan"), 3), "nothing from"),
        (lambda project: project.mirror(1, float("nan")), "nothing from"),
        (lambda project: project.regenerate(1, 3, dancer=2), "no such dancer"),
        (lambda project: project.regenerate(1, 3, engine="waltz"), "no engine"),
        (lambda project: project.regenerate(1, 3, part="left"), "no part"),
        (lambda project: project.regenerate(1, 3, controls={"energy": 3}), "energy"),
        (lambda project: project.regenerate(1, 3, seed=-1), "seed"),
        (lambda project: project.regenerate(1, 3, alternatives=99), "1 to 8"),
        (lambda project: project.use_take(9), "no take 9"),
        (lambda project: project.use_camera("drone"), "no camera"),
        (lambda project: project.copy(1, 3, to=1), "already there"),
        (lambda project: project.rename(1, " "), "one line"),
        (lambda project: project.add_takes(28), "up to 30"),
        (lambda project: project.add_takes(dancers=0), "dancers"),
        (lambda project: project.redo(), "nothing to redo"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(project, mistake, words):
    before = project.state
    with pytest.raises(StudioError, match=words):
        mistake(project)
    assert Project(project.folder).state == before


@pytest.mark.parametrize("name", EDITS)
def test_the_shortest_spans_and_both_ends_of_the_song_can_be_edited(project, name):
    end, frames = project.analysis.duration, len(project.motion())
    for span in ((0, 1), (4, 4.04), (end - 1, end + 5)):
        EDITS[name](project, *span)
    assert len(project.motion()) == frames
    assert np.isfinite(project.motion().xyzw).all()
