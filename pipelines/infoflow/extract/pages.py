"""Gives each page of a PDF its text and a verdict, with either engine."""

import io
import logging
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import pypdfium2
import pypdfium2.raw

from infoflow.extract.legibility import is_garbled, without_watermark

HEADER_CHARACTERS = 250  # a fax line, a stamp or a running header is shorter
MIN_PICTURE_SHARE = 0.2  # of a page with no text
MIN_SCAN_SHARE = 0.6  # of a page with a header's worth; a smaller picture has a caption
MIN_OUTLINES = 300  # text that was turned into curves has one or more for each word


@dataclass(frozen=True)
class Page:
    text: str
    kind: Literal["text", "scanned", "garbled", "blank"]

    @property
    def is_unreadable(self) -> bool:
        return self.kind in ("scanned", "garbled")


class Unreadable(Exception):
    def __init__(self, status: str, detail: str, pages: int | None = None) -> None:
        self.status, self.detail, self.pages = status, detail, pages


def _judged(text: str, is_picture: Callable[[float], bool]) -> Page:
    text = without_watermark(text).strip()
    if len(text) < HEADER_CHARACTERS and is_picture(MIN_SCAN_SHARE if text else MIN_PICTURE_SHARE):
        return Page(text, "scanned")
    return Page(text, "blank" if not text else "garbled" if is_garbled(text) else "text")


def _check_length(pages: int, max_pages: int) -> None:
    if pages > max_pages:
        raise Unreadable("too_large", f"It has {pages:,} pages, and extract.max_pages is {max_pages:,}.", pages)


def _locked() -> Unreadable:
    return Unreadable("locked", "It needs a password.")


def _is_pdfium_picture(page: pypdfium2.PdfPage, share: float) -> bool:
    def area(drawn: pypdfium2.PdfObject) -> float:
        left, bottom, right, top = drawn.get_bounds()
        covered = (right - left) * (top - bottom)
        while drawn := drawn.container:  # bounds are in the space of the form that holds the image
            a, b, c, d, *_ = drawn.get_matrix().get()
            covered *= abs(a * d - b * c)
        return covered

    covered, outlines, enough = 0.0, 0, share * page.get_width() * page.get_height()
    for drawn in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE, pypdfium2.raw.FPDF_PAGEOBJ_PATH]):
        if drawn.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE:
            covered += area(drawn)
        else:
            outlines += 1
        if covered >= enough or outlines >= MIN_OUTLINES:
            return True
    return False


def pdfium_page(page: pypdfium2.PdfPage) -> Page:
    return _judged(page.get_textpage().get_text_range(), partial(_is_pdfium_picture, page))


def pdfium_pages(pdf: pypdfium2.PdfDocument) -> Iterator[Page]:
    for page in pdf:
        with closing(page):
            yield pdfium_page(page)


def _with_pdfium(content: bytes, max_pages: int) -> Iterator[Page]:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            _check_length(len(pdf), max_pages)
            yield from pdfium_pages(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise _locked() from None
        raise Unreadable("corrupt", str(error)) from None


def _has_large_image(holder: Any, area: float, share: float, depth: int = 0) -> bool:
    """pypdf does not say how large an image is drawn, so its own size stands in, at 72 dpi."""
    resources = holder["/Resources"] if "/Resources" in holder else {}  # noqa: SIM401 (`get` leaves references unresolved)
    drawn = [each.get_object() for each in resources["/XObject"].values()] if "/XObject" in resources else []
    return any(
        each["/Width"] * each["/Height"] >= share * area
        if each["/Subtype"] == "/Image"
        else depth < 3 and _has_large_image(each, area, share, depth + 1)
        for each in drawn
    )


def _with_pypdf(content: bytes, max_pages: int) -> Iterator[Page]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        _check_length(len(pages), max_pages)
        for page in pages:
            area = page.mediabox.width * page.mediabox.height
            yield _judged(page.extract_text(), partial(_has_large_image, page, area))
    except pypdf.errors.FileNotDecryptedError:
        raise _locked() from None
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can raise anything
        raise Unreadable("corrupt", str(error)) from None


ENGINES = {"pdfium": _with_pdfium, "pypdf": _with_pypdf}
