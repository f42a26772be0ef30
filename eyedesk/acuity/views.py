"""The ways in which a retina is shown to a backbone."""

import io

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from eyedesk.acuity.exposure import balanced, disc
from eyedesk.acuity.photographs import Pixels, square

VIEWS = 4
SECOND_BACKBONES_VIEWS = 2  # ResNet takes twice as long over each, and seldom joins the ensemble
MOST_DEGREES = 5
_MARGINS = (-0.015, 0.03)  # of each side, cut off or added
_WIDEST_FIELD = 1.15  # of half the side: a round field that is cut off above and below reaches this far


def plain_view(retina: Image.Image, size: int) -> Pixels:
    """The corners are always black, so that a picture cropped to within its rim is not unfamiliar."""
    return balanced(square(retina, size)) * disc(size, _WIDEST_FIELD)[..., None]


def view_of(retina: Image.Image, size: int, view: int, random: np.random.Generator) -> Pixels:
    """View 0 is the retina as it is. The others are turned, and two of them flipped, as in the paper.

    They are also cropped a little, and sharpened, softened, or compressed and given a round field. Without
    that, a head reads disease into a camera's softness, and into the shape and width of its border.
    """
    if not view:
        return plain_view(retina, size)
    turned = retina.rotate(random.uniform(-MOST_DEGREES, MOST_DEGREES), Image.Resampling.BICUBIC)
    margins = random.uniform(*_MARGINS, 4) * [1, 1, -1, -1]
    box = ((margins + np.array([0, 0, 1, 1])) * (retina.size * 2)).round().tolist()
    picture = Image.fromarray(plain_view(turned.crop(box), size))
    if view == 2:
        return np.asarray(_as_jpeg(picture, 85)) * disc(size, 1)[..., None]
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
