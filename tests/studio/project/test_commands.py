import json
import subprocess
import sys

import pytest

from samples import SONGS
from studio.cli import main
from studio.project import Project


@pytest.fixture
def run(capsys):
    def run(command, folder, *arguments):
        return main(["project", command, str(folder), *map(str, arguments)]), capsys.readouterr()

    return run


def test_the_whole_loop_from_the_command_line(run, tmp_path):
    folder, span = tmp_path / "remix", ("--from", "0:08", "--to", 12)
    steps = [
        ("new", SONGS["Porch Light"], "--takes", 0),
        ("grid", "--metre", 4),
        ("add", "--takes", 2, "--style", "house"),
        ("more", 2),
        ("star", 1),
        ("star", 2),
        ("unstar", 1),
        ("rename", 2, "Slinky {number} [b]"),
        ("propose", "--seed", 1),
        ("use", 3, "--to", 4),
        ("delete", 1),
        ("camera", "high"),
        ("regenerate", *span, "--alternatives", 2, "--energy", 0.9, "--dancer", 1, "--part", "upper"),
        ("pick", 1, *span),
        ("copy", *span, "--at", 16),
        ("mirror", "--from", 24, "--to", 26),
        ("lock", "--to", 6),
        ("unlock", "--to", 2),
        ("undo",),
        ("redo",),
        ("compact",),
        ("export", "-o", tmp_path / "part.mp4", *span, "--size", "64x36"),
    ]
    for command, *arguments in steps:
        assert run(command, folder, *arguments)[0] == 0
    facts = json.loads(run("show", folder, "--json")[1].out)
    assert [(take["number"], take["starred"]) for take in facts["takes"]] == [(2, True), (3, False)]
    assert [piece["treatment"] or piece["take"] for piece in facts["cut"]] == [
        *(3, 2, "regenerated", 2, "copied", 2, "mirrored", 2)
    ]
    assert facts["alternatives"] == [{"start": 8, "end": 12, "count": 3, "picked": 1}]
    assert (facts["locks"], facts["cameras"][0]["camera"]) == ([{"start": 2, "end": 6}], "high")
    assert "2 * Slinky {number} [b]  (" in run("show", folder)[1].out
    assert (tmp_path / "part.mp4").exists()


def test_the_command_and_the_api_regenerate_alike(run, project):
    project.regenerate(8, 12, seed=3, controls={"style": "lock"})
    expected = project.motion()
    project.undo()
    run("regenerate", project.folder, "--from", 8, "--to", 12, "--seed", 3, "--style", "lock")
    assert Project(project.folder).motion() == expected


@pytest.mark.parametrize("mistake", [("--takes", 31), ("--style", "polka"), ("--dancers", 0), ("--bpm", 1)])
def test_a_wrong_setting_starts_no_project(run, tmp_path, mistake):
    code, output = run("new", tmp_path / "remix", SONGS["Night Bus"], *mistake)
    assert (code, output.err.count("\n"), output.err[:6]) == (1, 1, "error:")
    assert not list(tmp_path.iterdir())


def test_help_loads_nothing_heavy():
    script = "import sys; from studio.cli import main; main(['project', '--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
