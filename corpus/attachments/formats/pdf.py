"""PDF, through PDFium. Its pages are shown as pictures, since tablets show no PDF inside a page."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from threading import Lock

from corpus.attachments.formats.facts import Facts, scan_facts
from corpus.attachments.formats.images import LONGEST_SIDE, copy_of_pixels
from groundwork.errors import Refused

TYPE = "application/pdf"
_PIXELS_A_POINT = 300 / 72
_one_thread = Lock()  # PDFium allows no more


def examine(path: Path) -> Facts | None:
    """None if it is no PDF."""
    with path.open("rb") as file:
        if b"%PDF-" not in file.read(1024):
            return None
    import pypdfium2

    try:
        with _one_thread, closing(pypdfium2.PdfDocument(path)) as document:
            return scan_facts(TYPE, len(document))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "protected by a password" if is_locked else "damaged or cut off"
        raise Refused(f"It is a PDF, but is {cause}.") from error


def page_copies(path: Path, pages: int) -> Iterator[bytes]:
    import pypdfium2

    for number in range(pages):
        try:
            # Opened anew for each page, since a document keeps all the pictures that it has drawn.
            with _one_thread, closing(pypdfium2.PdfDocument(path)) as document:
                page = document[number]
                scale = min(_PIXELS_A_POINT, LONGEST_SIDE / max(page.get_size()))
                with closing(page.render(scale, rev_byteorder=True)) as bitmap:
                    copy = copy_of_pixels(bitmap.to_numpy())
        except pypdfium2.PdfiumError as error:
            raise Refused(f"Page {number + 1} is damaged.") from error
        yield copy
