#!/usr/bin/env python3
"""Synthesises the game's sounds and its music into ../Resources/sounds.

The music needs `oggenc`. The results are committed, so run this only after changing it.
"""

import math
import random
import struct
import subprocess
import tempfile
import wave
from collections.abc import Callable
from pathlib import Path

RESOURCES: Path = Path(__file__).resolve().parent.parent / "Resources" / "sounds"
RATE: int = 22_050
Samples = list[float]
dice: random.Random = random.Random(1)


def tone(seconds: float, hertz: Callable[[float], float], decay: float, overtone: float = 0.0) -> Samples:
    """A sine, with so much of its octave, whose pitch and loudness follow the time."""
    samples: Samples = []
    phase: float = 0.0
    for at in range(int(seconds * RATE)):
        time: float = at / RATE
        phase += math.tau * hertz(time) / RATE
        # The ramps at both ends keep it from clicking.
        envelope: float = math.exp(-decay * time) * min(1.0, time * 300, (seconds - time) * 100)
        samples.append(envelope * (math.sin(phase) + overtone * math.sin(2 * phase)))
    return samples


def note(semitone: int, seconds: float, decay: float) -> Samples:
    """A plucked note, counted from middle C."""
    return tone(seconds, lambda _: 261.63 * 2 ** (semitone / 12), decay, overtone=0.3)


def noise(seconds: float, brightness: float, decay: float) -> Samples:
    """White noise through a low-pass filter, which lets everything through at a brightness of 1."""
    samples: Samples = []
    level: float = 0.0
    for at in range(int(seconds * RATE)):
        time: float = at / RATE
        level += brightness * (dice.uniform(-1, 1) - level)
        samples.append(level * math.exp(-decay * time) * min(1.0, time * 500, (seconds - time) * 20))
    return samples


def mix(seconds: float, *parts: tuple[float, float, Samples]) -> Samples:
    """Adds up (start, gain, samples). What runs past the end goes round, so the result loops."""
    total: Samples = [0.0] * int(seconds * RATE)
    for start, gain, samples in parts:
        for at, sample in enumerate(samples, int(start * RATE)):
            total[at % len(total)] += gain * sample
    return total


def write(path: Path, samples: Samples) -> None:
    scale: float = 0.8 * 32_767 / max(map(abs, samples))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(sample * scale) for sample in samples)))


def knock(hertz: float) -> Samples:
    return mix(0.15, (0, 1, tone(0.15, lambda _: hertz, 35, overtone=0.5)), (0, 0.8, noise(0.06, 0.4, 70)))


def effects() -> dict[str, Samples]:
    rising: list[int] = [0, 4, 7, 12, 16]
    return {
        "shot": mix(0.14, (0, 1, tone(0.14, lambda t: 900 - 4500 * t, 22)), (0, 0.7, noise(0.08, 0.6, 40))),
        "jump": tone(0.2, lambda t: 240 + 1500 * t, 10, overtone=0.2),
        "pop": mix(0.25, (0, 1, tone(0.12, lambda t: 300 + 6000 * t, 30)), (0.01, 1.2, noise(0.24, 0.5, 18))),
        "sting": tone(0.3, lambda t: 330 - 500 * t + 40 * math.sin(190 * t), 7, overtone=0.8),
        "knock1": knock(190),
        "knock2": knock(235),
        "door": mix(0.9, (0, 6, noise(0.85, 0.02, 0.5)), (0.75, 0.8, knock(70))),
        "click": tone(0.05, lambda _: 1100, 70),
        "win": mix(1.3, *((0.11 * step, 1, note(semitone, 0.8, 4)) for step, semitone in enumerate(rising))),
        # A whole number of waves, so that it loops.
        "hum": [math.sin(math.tau * 110 * at / RATE) + 0.4 * math.sin(math.tau * 222 * at / RATE) for at in range(RATE // 2)],
        "blast": mix(0.7, (0, 1, tone(0.5, lambda t: 45 + 130 * math.exp(-14 * t), 8)), (0, 2.5, noise(0.7, 0.12, 7))),
    }


def music() -> Samples:
    """Eight bars of a bass, broken chords and a tune."""
    beat: float = 0.55
    chords: list[list[int]] = [[0, 4, 7], [-3, 0, 4], [-7, -3, 0], [-5, -1, 2]] * 2
    tune: list[int | None] = [16, 19, 16, 14, 12, None, 16, 12, 9, 12, 14, 12, 14, None, 11, 14]
    tune += [16, 19, 21, 19, 16, None, 12, 16, 17, 16, 14, 12, 14, 11, 7, None]
    parts: list[tuple[float, float, Samples]] = []
    for bar, chord in enumerate(chords):
        parts += [((4 * bar + step) * beat, 0.6, note(chord[0] - 12, 1.1, 2.5)) for step in (0, 2)]
        parts += [((4 * bar + step / 2) * beat, 0.25, note(chord[(0, 1, 2, 1)[step % 4]], 0.5, 7)) for step in range(8)]
    parts += [(step * beat, 0.45, note(pitch, 1.0, 3.5)) for step, pitch in enumerate(tune) if pitch is not None]
    return mix(32 * beat, *parts)


def main() -> None:
    for name, samples in effects().items():
        write(RESOURCES / f"{name}.wav", samples)
    with tempfile.TemporaryDirectory() as folder:
        plain: Path = Path(folder) / "music.wav"
        write(plain, music())
        subprocess.run(["oggenc", "--quiet", "--serial=1", "-q2", "-o", RESOURCES / "music.ogg", plain], check=True)


if __name__ == "__main__":
    main()
