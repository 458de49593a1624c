"""The user's own image, under a picture's routes."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps
from scipy.ndimage import map_coordinates

from pacroute.errors import PacrouteError
from pacroute.formats.picture.ground import Ground
from pacroute.geometry.map import pixels_of
from pacroute.settings.table import Background
from pacroute.settings.values import InputFile

_PIXELS_PER_PT = 2


def draw_backdrop(ground: Ground, background: Background) -> None:
    """Lay the image, if there is one, in the map's projection, and credit it."""
    if not (background.image and (whole := background.image_map())):
        return
    image = _decoded(background.image)
    across, down = pixels_of(whole, *ground.raster(_PIXELS_PER_PT))
    middle = len(down) // 2
    step_px = np.nanmedian(np.abs(down[middle] - down[middle - 1])) * image.height
    if step_px >= 2:  # sampled as it is, a fine image would lose its thin lines
        image = image.reduce(int(min(step_px, *image.size)))
    is_on = (np.abs(across - 0.5) <= 0.5) & (np.abs(down - 0.5) <= 0.5)
    sources = down[is_on] * image.height - 0.5, across[is_on] * image.width - 0.5
    pixels = np.zeros((*is_on.shape, 4), np.uint8)
    for index, band in enumerate(image.split()):
        pixels[is_on, index] = map_coordinates(np.asarray(band), sources, order=1, mode="nearest")
    width_pt, height_pt = ground.size_pt
    ground.axes.imshow(pixels, extent=(0, width_pt, 0, height_pt), aspect="auto", zorder=0)
    if background.attribution:
        ground.add_footnote(background.attribution)


def _decoded(given: InputFile) -> Image.Image:
    """Upright, as a browser shows it."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return ImageOps.exif_transpose(Image.open(BytesIO(given.data))).convert("RGBA")
    except Image.DecompressionBombError:
        message = "This image has too many pixels for a picture. Scale it down."
    except (OSError, SyntaxError, ValueError):
        message = "This image is damaged. Copy or export it again."
    raise PacrouteError("bad-image", message, given.file)
