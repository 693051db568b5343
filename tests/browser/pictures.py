"""The manual's pictures. With TUNEKIN_TEST_PICTURES=1, the tests write them to docs/images/."""

import os
from io import BytesIO

from PIL import Image

from tunekin.manual.contents import IMAGES

WANTED = bool(os.environ.get("TUNEKIN_TEST_PICTURES"))
WINDOW = {"viewport": {"width": 1240, "height": 810}, "device_scale_factor": 1.5 if WANTED else 1}
MARGIN = 4
LARGEST = 120_000  # bytes


def picture(page, name, first=None, last=None):
    """The window, or the page's whole width from one element down to another."""
    if not WANTED:
        return
    page.mouse.move(0, 0)
    page.evaluate("document.fonts.ready")
    window, clip = page.viewport_size, None
    if first:
        page.set_viewport_size(window | {"height": 2000})  # so that no bar at the bottom covers anything
        top, end = max(0, first.bounding_box()["y"] - MARGIN), last.bounding_box()
        clip = {"x": 0, "y": top, "width": window["width"], "height": end["y"] + end["height"] + MARGIN - top}
    shot = Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")
    page.set_viewport_size(window)
    file = IMAGES / f"{name}.png"
    shot.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, optimize=True)
    assert file.stat().st_size < LARGEST
