"""Images, through libvips, which shrinks one strip by strip without loading all of it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corpus.attachments.formats.facts import Facts, scan_facts
from groundwork.errors import Refused

COPY_TYPE = "image/jpeg"
LONGEST_SIDE = 4000  # pixels of a copy: an A4 page at 340 to the inch
MOST_PIXELS = 500_000_000
_PHONE_PHOTOS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypavif")
_TYPES = {
    "gif": "image/gif",
    "jpeg": "image/jpeg",
    "png": "image/png",
    "tiff": "image/tiff",
    "webp": "image/webp",
}


@cache
def _vips() -> Any:
    import pyvips

    pyvips.cache_set_max(0)  # it would keep files open, and take a later file of the same name for them
    pyvips.block_untrusted_set(True)
    return pyvips


def examine(path: Path) -> Facts | None:
    """None if it is no image."""
    with path.open("rb") as file:
        if file.read(12)[4:] in _PHONE_PHOTOS:  # which would otherwise pass for a film
            raise Refused("It is a photograph in HEIC or AVIF. Save it as JPEG, and attach that.")
    vips = _vips()
    try:
        image = vips.Image.new_from_file(str(path))
    except vips.Error:
        return None
    if (kind := image.get("vips-loader").removesuffix("load")) not in _TYPES:
        return None
    if image.width * image.height > MOST_PIXELS:
        raise Refused(f"It has more than {MOST_PIXELS // 10**6} million pixels, which is the limit.")
    try:
        vips.Image.thumbnail(str(path), 100, fail_on="truncated").avg()
    except vips.Error as error:
        raise Refused("It is an image, but is damaged or cut off.") from error
    return scan_facts(_TYPES[kind], image.get_n_pages() if kind == "tiff" else 1)


def page_copies(path: Path, pages: int) -> Iterator[bytes]:
    vips = _vips()
    for page in range(pages):
        try:
            name = f"{path}[page={page}]" if page else str(path)
            yield _as_jpeg(vips.Image.thumbnail(name, LONGEST_SIDE, size="down", export_profile="srgb"))
        except vips.Error as error:
            raise Refused(f"Page {page + 1} is damaged.") from error


def copy_of_pixels(pixels: Any) -> bytes:
    """From an array of rows of red, green and blue."""
    return _as_jpeg(_vips().Image.new_from_array(pixels, interpretation="srgb"))


def _as_jpeg(image: Any) -> bytes:
    return image.colourspace("srgb").jpegsave_buffer(Q=85, background=255, keep="none")
