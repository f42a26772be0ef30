"""Draws simulated fundus photographs, for examples and tests. They say nothing about real eyes."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from eyedesk.acuity.preprocessing import disc
from eyedesk.tabular.writing import write_table

_CANVAS = 512
_SNELLEN = ("CF", "6/60", "6/30", "6/20", "6/15", "6/12", "6/10", "6/9", "6/7.5", "6/6.7", "6/6")


def draw_fundus(damage: float, seed: int, size: int = 224) -> Image.Image:
    """Draw a retina with a pale scar at its centre, whose width grows with `damage`, from 0 to 1."""
    random = np.random.default_rng(seed)
    side, exposure = random.choice([-1, 1]), random.uniform(0.8, 1.1)
    nerve, macula = np.array([[256 + 150 * side, 250], [256, 260]]) + random.normal(0, 12, (2, 2))
    picture = Image.new("RGB", (_CANVAS, _CANVAS), (205, round(random.uniform(85, 110)), 40))
    pen = ImageDraw.Draw(picture)
    pen.circle(tuple(macula), 40, (150, 62, 28))
    picture = picture.filter(ImageFilter.GaussianBlur(20))
    pen = ImageDraw.Draw(picture)
    pen.circle(tuple(nerve), 32, (250, 200, 120))
    for heading in np.linspace(0, 2 * np.pi, 8, endpoint=False) + random.normal(0, 0.25, 8):
        _draw_vessel(pen, nerve, heading, 6, random)
    if damage:
        pen.circle(tuple(macula), 8 + 62 * damage, (245, 215, 110))
    picture = picture.filter(ImageFilter.GaussianBlur(1)).point(lambda value: value * exposure)
    # The light falls off unevenly, or the eyes would be so alike that a model refused any other.
    across, (shade, x, y) = np.linspace(-1, 1, _CANVAS), random.uniform([0, -0.4, -0.4], [0.4, 0.4, 0.4])
    light = (1 - shade * np.hypot.outer(across - y, across - x) ** 2) * disc(_CANVAS, 0.94)
    field = Image.fromarray((255 * light).astype(np.uint8)).convert("RGB")
    return ImageChops.multiply(picture, field).resize((size, size), Image.Resampling.LANCZOS)


def _draw_vessel(
    pen: ImageDraw.ImageDraw, start: np.ndarray, heading: float, width: int, random: np.random.Generator
) -> None:
    for step in range(5 * width):
        heading += random.normal(0, 0.18)
        end = start + 12 * np.array([np.cos(heading), np.sin(heading)])
        pen.line([tuple(start), tuple(end)], (160, 55, 28), width)
        if width > 2 and step % 11 == 8:
            _draw_vessel(pen, end, heading + random.choice([-0.8, 0.8]), width - 2, random)
        start = end


def write_simulated(path: Path, rows: int, seed: int = 0, size: int = 224) -> None:
    """Write a table of labels, and its photographs in the folder `images` beside it.

    Each patient has two eyes.
    """
    (path.parent / "images").mkdir(parents=True, exist_ok=True)
    with write_table(path, ["image", "patient", "acuity", "simulated"]) as write:
        for row in range(rows):
            level, image = row * 7 % 11, f"images/simulated-{row + 1:02}.jpg"
            draw_fundus(1 - level / 10, seed * 1_000_000 + row, size).save(path.parent / image, quality=75)
            write([[image, f"S{row // 2 + 1:03}", _SNELLEN[level], "yes"]])
