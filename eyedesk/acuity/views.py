"""The ways in which a retina is shown to a backbone."""

import io

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from eyedesk.acuity.photographs import Pixels, square

VIEWS = 4
MOST_DEGREES = 5
_MARGINS = (-0.015, 0.03)  # of each side, cut off or added


def view_of(retina: Image.Image, size: int, view: int, random: np.random.Generator) -> Pixels:
    """View 0 is the retina as it is. The others are turned, and two of them flipped, as in the paper.

    They are also cropped a little, and sharpened, compressed or softened. Without that, a head reads
    disease into a camera's softness, and into one pixel more of its border.
    """
    if not view:
        return square(retina, size)
    turned = retina.rotate(random.uniform(-MOST_DEGREES, MOST_DEGREES), Image.Resampling.BICUBIC)
    margins = random.uniform(*_MARGINS, 4) * [1, 1, -1, -1]
    box = ((margins + np.array([0, 0, 1, 1])) * (retina.size * 2)).round().tolist()
    picture = Image.fromarray(square(turned.crop(box), size))
    if view == 2:
        return np.asarray(_as_jpeg(picture, 85))
    retouch = ImageFilter.UnsharpMask(1, 80, 0) if view == 1 else ImageFilter.GaussianBlur(0.5)
    return np.asarray(ImageOps.mirror(picture).filter(retouch))


def as_thumbnail(retina: Image.Image, width: int | None) -> Image.Image:
    """A model that learnt from small JPEGs of this width has seen no finer detail, and would misread it."""
    if width is None or retina.width < 1.2 * width:
        return retina
    return _as_jpeg(
        retina.resize((width, round(retina.height * width / retina.width) or 1), Image.Resampling.LANCZOS), 90
    )


def _as_jpeg(picture: Image.Image, quality: int) -> Image.Image:
    picture.save(saved := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(saved).convert("RGB")
