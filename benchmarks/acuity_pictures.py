"""Drawn pictures that the gate should refuse, and ways to spoil a real photograph."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps

SIZE = (640, 480)
Random = np.random.Generator


def _colour(random: Random) -> tuple[int, ...]:
    return tuple(random.integers(0, 256, 3).tolist())


def _orange(random: Random) -> tuple[int, ...]:
    return tuple(random.integers([150, 60, 0], [256, 140, 70]).tolist())


def _grainy(picture: Image.Image, random: Random, spread: float) -> Image.Image:
    grain = random.normal(0, spread, (picture.height, picture.width, 1))
    return Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))


def in_a_disc(picture: Image.Image) -> Image.Image:
    field = Image.new("RGB", SIZE)
    ImageDraw.Draw(field).circle((320, 240), 232, "white")
    return ImageChops.multiply(picture.convert("RGB").resize(SIZE), field)


def disguised(picture: Image.Image) -> Image.Image:
    """Any picture, given a retina's outline and colours."""
    return in_a_disc(ImageOps.colorize(picture.convert("L"), (110, 35, 10), (250, 150, 70)))


def flat_colour(random: Random) -> Image.Image:
    return Image.new("RGB", SIZE, (_orange if random.random() < 0.5 else _colour)(random))


def noise(random: Random) -> Image.Image:
    cell = int(random.choice([1, 2, 8, 32]))
    return Image.fromarray(random.integers(0, 256, (480 // cell, 640 // cell, 3), np.uint8)).resize(SIZE)


def orange_disc(random: Random) -> Image.Image:
    picture = Image.new("RGB", SIZE, _orange(random))
    for _ in range(random.choice([0, 1, 12])):
        middle = tuple(random.uniform(120, 420, 2))
        ImageDraw.Draw(picture).circle(middle, random.uniform(8, 40), _orange(random))
    return in_a_disc(_grainy(picture, random, random.choice([0, 5, 15, 30])))


def document(random: Random) -> Image.Image:
    page = Image.new("RGB", SIZE, (255, *random.integers(200, 256, 2).tolist()))
    for top in range(20, 460, 22):
        words = "".join(random.choice(list("etaoin shrdlu "), 80))
        ImageDraw.Draw(page).text((20, top), words, "black", font_size=16)
    return page


def external_eye(random: Random) -> Image.Image:
    face = Image.new("RGB", SIZE, tuple(round(c * random.uniform(0.55, 1)) for c in (235, 170, 135)))
    pen = ImageDraw.Draw(face)
    pen.ellipse((70, 130, 570, 350), (235, 215, 205), (60, 30, 20), 6)
    pen.circle(
        (320, 240), random.uniform(85, 110), (110, 65, 30) if random.random() < 0.6 else _colour(random)
    )
    pen.circle((320, 240), random.uniform(25, 60), (200, 60, 20) if random.random() < 0.3 else "black")
    for left in range(100, 560, 14):
        pen.line((left, 150, left + random.normal(0, 15), 90), (40, 20, 10), 2)
    return _grainy(face.filter(ImageFilter.GaussianBlur(1.5)), random, 6)


def layered_scan(random: Random) -> Image.Image:
    """Like an OCT section, in grey or in false colour."""
    rows, columns = np.mgrid[:480, :640]
    depth = rows - 180 - 50 * np.exp(-(((columns - 320) / 60) ** 2))
    layers = (depth > 0) * (depth < 140) * (130 + 80 * np.sin(depth / random.uniform(4, 9)))
    scan = Image.fromarray((layers * random.gamma(6, 1 / 6, layers.shape)).clip(0, 255).astype(np.uint8))
    return ImageOps.colorize(scan, "black", "yellow", "red") if random.random() < 0.5 else scan


DRAWN = (flat_colour, noise, orange_disc, document, external_eye, layered_scan)


def _blurred(share: float) -> Callable[[Image.Image], Image.Image]:
    return lambda picture: picture.filter(ImageFilter.GaussianBlur(picture.width * share))


def _exposed(share: float) -> Callable[[Image.Image], Image.Image]:
    return lambda picture: ImageEnhance.Brightness(picture).enhance(share)


OTHERWISE_TAKEN = {
    "dimmed to 60%": _exposed(0.6),
    "brightened by a quarter": _exposed(1.25),
    "turned by 15 degrees": lambda picture: picture.rotate(15, Image.Resampling.BICUBIC),
    "cropped to within the rim": lambda picture: ImageOps.fit(
        picture, (picture.height * 7 // 10,) * 2, bleed=0.15
    ),
}
SPOILT = {
    "blurred by 0.6% of the width": _blurred(0.006),
    "blurred by 1.2% of the width": _blurred(0.012),
    "darkened to 20%": _exposed(0.2),
    "darkened to 10%": _exposed(0.1),
}
