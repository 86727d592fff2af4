#!/usr/bin/env python3
"""Writes the game's sounds, beside this file."""

import math
import struct
import wave
from pathlib import Path

RATE = 22_050
# Each note's hertz and seconds.
SOUNDS = {
    "found": [(523, 0.05), (784, 0.12)],
    "ouch": [(220, 0.08), (147, 0.2)],
    "won": [(523, 0.1), (659, 0.1), (784, 0.1), (1047, 0.35)],
}

for name, notes in SOUNDS.items():
    with wave.open(str(Path(__file__).with_name(f"{name}.wav")), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for hertz, seconds in notes:
            count = int(seconds * RATE)
            for at in range(count):
                loudness = 12_000 * min(1, at / 60) * (1 - at / count)
                file.writeframes(struct.pack("<h", int(loudness * math.sin(math.tau * hertz * at / RATE))))
