"""The calls that an OCR child answers. Each has a deadline of its own."""

from contextlib import closing

import pypdfium2

from infoflow.extract.legibility import without_watermark
from infoflow.extract.pages import pdfium_pages

DPI = 200
MAX_SIDE_PIXELS = 3400  # A3 at 200 dpi; a poster is read at less


def prepare() -> None:
    import numpy as np

    from infoflow.extract.ocr.engine import engine

    for use_det in (True, False):  # each model loads at its first use
        engine()(np.zeros((48, 48), np.uint8), use_det=use_det, use_rec=not use_det)


def own_texts(content: bytes) -> list[str | None]:
    """Each page's own text, or None where OCR must read it. If no page has text, even the blank ones are looked at."""
    with pypdfium2.PdfDocument(content) as pdf:
        pages = list(pdfium_pages(pdf))
    has_text = any(page.kind == "text" for page in pages)
    return [page.text if has_text and not page.is_unreadable else None for page in pages]


def read_page(content: bytes, number: int) -> tuple[str, float]:
    from infoflow.extract.ocr.engine import read_image

    with pypdfium2.PdfDocument(content) as pdf, closing(pdf[number]) as page:
        scale = min(DPI / 72, MAX_SIDE_PIXELS / max(page.get_size()))
        text, confidence = read_image(page.render(scale=scale, grayscale=True).to_numpy())
    return without_watermark(text).strip(), confidence
