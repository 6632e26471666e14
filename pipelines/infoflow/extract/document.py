"""Turns one PDF's bytes into an outcome. This runs in a child process, so it imports little."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from infoflow.extract.legibility import storable
from infoflow.extract.pages import ENGINES, Page, Unreadable


@dataclass(frozen=True)
class Extraction:
    text_status: str  # text, scanned, garbled, locked, corrupt, missing, timed_out or too_large
    text: str | None = None
    pages: int | None = None
    pages_unread: int | None = None
    engine: str | None = None
    detail: str | None = None
    needs_ocr: bool = False


def prepare() -> None:
    """Sending this function to a child makes it import this module, before any deadline runs."""


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(storable, texts)))


def _outcome(pages: list[Page], engine: str) -> Extraction:
    kinds = Counter(page.kind for page in pages)
    unread = kinds["scanned"] + kinds["garbled"]
    if not pages:
        return Extraction("corrupt", pages=0, engine=engine, detail="It has no pages.")
    if kinds["text"] and unread <= kinds["text"]:
        return Extraction("text", joined(page.text for page in pages), len(pages), unread, engine)
    if kinds["text"]:  # such as a typed letter in front of a scanned form
        text = joined(page.text for page in pages if page.kind != "garbled")
        return Extraction("text", text, len(pages), unread, engine, needs_ocr=True)
    status, detail = (
        ("garbled", "Its fonts map to no real words.")
        if kinds["garbled"] > kinds["scanned"]
        else ("scanned", "Its pages hold no text, apart from any header or watermark.")
    )
    return Extraction(status, None, len(pages), len(pages), engine, detail, needs_ocr=True)


def _with_engine(content: bytes, engine: str, max_pages: int) -> Extraction:
    try:
        return _outcome(list(ENGINES[engine](content, max_pages)), engine)
    except Unreadable as error:
        return Extraction(error.status, pages=error.pages, engine=engine, detail=storable(error.detail))


def read_pdf(content: bytes, engine: str, max_pages: int) -> Extraction:
    first = _with_engine(content, engine, max_pages)
    if engine == "pdfium" and first.text_status in ("garbled", "corrupt"):
        second = _with_engine(content, "pypdf", max_pages)
        return second if second.text else first
    return first
