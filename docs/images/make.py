"""Make the README's animated picture: `python docs/images/make.py`."""

import tempfile
from pathlib import Path

import studio
from render import ffmpeg
from samples import SONGS

with tempfile.TemporaryDirectory() as folder:
    video = Path(folder, "dance.mp4")
    dance = studio.dance(
        SONGS["Night Bus"], style="house,waack", seed=2, dancers=3, start=11.7, duration=7.7, loop=True
    )
    dance.save(video)
    ffmpeg.write_animation(video, Path(__file__).with_name("dance.webp"), width=832, fps=30)
