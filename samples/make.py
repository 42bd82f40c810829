"""Write the sample songs: `python -m samples.make`."""

from render.ffmpeg import write_audio
from samples import SONGS, night_bus, porch_light
from samples.desk import RATE

if __name__ == "__main__":
    write_audio(night_bus.song(), SONGS["Night Bus"], rate=RATE)
    write_audio(porch_light.song(), SONGS["Porch Light"], rate=RATE)
