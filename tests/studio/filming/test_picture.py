import subprocess
import sys
from fractions import Fraction

import pytest

from studio.errors import StudioError, checked
from studio.picture import Picture


@pytest.mark.parametrize(
    ("given", "size"), [("1280x720", (1280, 720)), (" 1080 X 1920 ", (1080, 1920)), ((333, 187), (334, 188))]
)
def test_sizes_are_read_and_made_even(given, size):
    assert Picture(size=given).size == size


@pytest.mark.parametrize(
    ("fps", "rate"), [(24, "24"), (29.97, "30000/1001"), (23.976, "24000/1001"), (59.94, "60000/1001"), (12.5, "25/2")]
)
def test_broadcast_rates_are_exact(fps, rate):
    assert Picture(fps=fps).rate == Fraction(rate)


@pytest.mark.parametrize(
    "wrong",
    [{"size": size} for size in ("720p", "0x0", "-4x100", "9000x100", "8000x8000", "1" * 5000 + "x1")]
    + [{"fps": fps} for fps in (0, -30, 1000, float("nan"))]
    + [{"camera": "drone"}],
)
def test_wrong_settings_are_refused_by_name(wrong):
    with pytest.raises(StudioError, match=next(iter(wrong))):
        checked(Picture, **wrong)


def test_the_settings_load_without_the_numerical_libraries():
    code = "import sys, studio.video; sys.exit(bool({'numpy', 'numba'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
