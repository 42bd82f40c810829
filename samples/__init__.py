"""Short songs of our own making, free to use. `python -m samples.make` writes them."""

from pathlib import Path

_FOLDER = Path(__file__).parent

SONGS = {"Night Bus": _FOLDER / "night-bus.ogg", "Porch Light": _FOLDER / "porch-light.ogg"}
