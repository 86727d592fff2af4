#!/usr/bin/env python3
"""Makes the encoded sounds of the tests. It needs `oggenc`, `lame`, `flac` and `sox`."""

import math
import struct
import subprocess
import tempfile
import wave
from pathlib import Path


def encode(name: str, rate: int, samples: list[float], kilobits: int) -> None:
    target: Path = Path(__file__).with_name(name)
    with tempfile.NamedTemporaryFile(suffix=".wav") as plain:
        with wave.open(plain.name, "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            # Steps of 256 keep the FLAC file small.
            file.writeframes(b"".join(struct.pack("<h", round(it * 128) * 256) for it in samples))
        for command in (
            ["oggenc", "-Q", "-q", "0", "-s", "1", "-o", f"{target}.ogg", plain.name],
            ["lame", "--quiet", "-b", str(kilobits), "--add-id3v2", "--tt", name, plain.name, f"{target}.mp3"],
            ["flac", "-sf8", "--no-padding", "--no-seektable", "-o", f"{target}.flac", plain.name],
        ):
            subprocess.run(command, check=True)


def tone(hertz: float, rate: int, seconds: float) -> list[float]:
    return [0.5 * math.sin(math.tau * hertz * at / rate) for at in range(round(rate * seconds))]


encode("short", 22050, tone(440, 22050, 0.5), 64)
# Long enough to be streamed: 300 Hz, and 50 Hz more in each of 11 seconds.
encode("long", 8000, [it for second in range(11) for it in tone(300 + 50 * second, 8000, 1)], 24)

# A fifth of a second, with 400 Hz on the left and 600 Hz on the right.
for encoding in ("a-law", "mu-law", "ima-adpcm", "ms-adpcm"):
    target = Path(__file__).with_name(f"{encoding}.wav")
    synth = "synth 0.2 sine 400 sine 600 vol 0.5".split()
    subprocess.run(["sox", "-D", "-r", "8000", "-n", "-c", "2", "-e", encoding, target, *synth], check=True)
