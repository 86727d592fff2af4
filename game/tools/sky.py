"""Paints the evening sky as a panorama, which also lights the scene."""

import math
import struct
import zlib

from geometry import Vector, mix, noise, ramp, rgb, unit
from gltf import RESOURCES

WIDTH: int = 1536
# The way to the sun, which the directional light in landscape.nut must match.
SUN: Vector = unit((-0.82, 0.47, 0.33))


def cloud(x: float, z: float) -> float:
    return sum(noise(x * 2**octave + 11, z * 2**octave + 3) / 2 ** (octave + 1) for octave in range(4))


def colour(way: Vector) -> Vector:
    x, y, z = way
    sunward = ramp(-0.3, 1, sum(a * b for a, b in zip(way, SUN)))
    horizon = mix(rgb(0xF8BFA0), rgb(0xFFDC9C), sunward)
    if y < 0:
        return mix(horizon, rgb(0x8C8060), ramp(-0.1, -0.5, y))
    sky = mix(mix(horizon, rgb(0x9CBCD8), ramp(0, 0.3, y)), rgb(0x4C80CC), ramp(0.12, 0.7, y))
    sky = mix(sky, rgb(0xFFF0C8), sunward**14)
    u, v = 1.1 * x / (y + 0.14), 1.5 * z / (y + 0.14)
    density = cloud(u, v)
    cover = ramp(0.5, 0.62, density) * ramp(0.04, 0.16, y)
    if not cover:
        return sky
    lit = 0.65 + 5 * (density - cloud(u + 0.2 * SUN[0], v + 0.2 * SUN[2]))
    return mix(sky, mix(rgb(0xD0A0B4), rgb(0xFFE8C8), lit), 0.9 * cover)


def row(index: int) -> bytes:
    """One row of the PNG, with each byte stored as its difference from the pixel to its left."""
    pitch = math.pi / 2 - math.tau * (index + 0.5) / WIDTH
    yaws = (math.tau * (column + 0.5) / WIDTH - math.pi for column in range(WIDTH))
    ways = ((math.cos(pitch) * math.sin(yaw), math.sin(pitch), math.cos(pitch) * math.cos(yaw)) for yaw in yaws)
    values = [round(255 * part) for way in ways for part in colour(way)]
    return bytes([1, *((value - left) % 256 for value, left in zip(values, [0, 0, 0, *values]))])


def write() -> None:
    header = struct.pack(">IIBBBBB", WIDTH, WIDTH // 2, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(map(row, range(WIDTH // 2))), 9), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    (RESOURCES / "sky.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
