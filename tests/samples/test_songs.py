import numpy as np
import pytest
import soundfile

from samples import SONGS, night_bus, porch_light


@pytest.mark.parametrize(("title", "script"), [("Night Bus", night_bus), ("Porch Light", porch_light)])
def test_the_script_makes_the_song_that_ships(title, script):
    shipped, _ = soundfile.read(SONGS[title])
    made = script.song()
    assert np.corrcoef(made[: len(shipped)].ravel(), shipped[: len(made)].ravel())[0, 1] > 0.98
    assert np.abs(shipped).max() < 1
