import numpy as np
import pytest
import soundfile

from studio.errors import StudioError
from studio.perform import Recipe
from studio.picture import Picture
from studio.project import Project


def distance(project, one, other):
    return np.abs(project.motion(take=one).xyzw - project.motion(take=other).xyzw).mean()


def test_takes_vary_and_the_first_is_the_cut(project):
    assert len({take.recipe["seed"] for take in project.takes}) == 3
    assert len({take.recipe["controls"].get("style") for take in project.takes}) == 3
    assert project.motion() == project.motion(take=1)


def test_what_a_recipe_sets_does_not_vary_and_a_whole_take_brings_its_dancers(project, bar):
    made = project.add_takes(2, Recipe(controls={"style": "house"}, seed=40), dancers=1)
    assert [(take.recipe["controls"]["style"], take.recipe["seed"]) for take in made] == [("house", 40), ("house", 41)]
    project.use_take(4, bar(3), bar(5))
    assert len(project.state.cut) == 2
    project.use_take(4)
    assert len(project.state.cut) == 1


def test_more_like_this_is_nearer_than_another_take(project):
    (relative,) = project.more_like(2)
    assert 0 < distance(project, 2, relative.number) < distance(project, 2, 3)


def test_each_take_is_saved_as_it_is_done_and_cancelling_keeps_it(project):
    def cancel_the_second(done):
        if len(Project(project.folder).takes) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.add_takes(3, dancers=1, progress=cancel_the_second)
    assert len(Project(project.folder).takes) == 4


def test_deleting_a_take_keeps_the_cut_and_never_reuses_its_number(project, bar):
    before = project.motion()
    project.delete(1)
    project.delete(3)
    project.compact()
    assert project.motion() == before
    project.regenerate(bar(2), bar(3))
    assert project.add_takes(dancers=1)[0].number == 4


def test_a_project_without_takes_says_what_to_do(project):
    for _ in project.takes:
        project.undo()
    for operation in (project.motion, project.regenerate, project.propose, project.mirror, project.lock):
        with pytest.raises(StudioError, match="Make"):
            operation()


@pytest.mark.parametrize("seconds", [1.0, 7.3])
def test_a_moment_of_noise_without_a_pulse_can_be_edited_like_any_song(tmp_path, seconds):
    soundfile.write(tmp_path / "hiss.WAV", np.random.default_rng(0).normal(0, 0.1, round(seconds * 8000)), 8000)
    project = Project.create(tmp_path / "hiss", tmp_path / "hiss.WAV")
    project.add_takes(2)
    project.propose()
    project.regenerate(0.2, 0.6)
    project.copy(0, 0.5, to=0.5)
    project.use_camera("low", 0.3, 0.4)
    project.export(tmp_path / "hiss.edl", picture=Picture(size=(64, 36)))
    assert len(project.motion()) == round(seconds * 30)
