"""Reads one document. This runs in a child process, so it imports little."""

import hashlib
import io
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pypdfium2
import pypdfium2.raw

WATERMARK = "For personal use only"
MIN_WORDS = 5
_WORD = re.compile(r"\b[^\W\d_]{3,}\b")


@dataclass(frozen=True)
class Extraction:
    text_status: str  # text, scanned, garbled, locked, corrupt, missing or timed_out
    text: str | None = None
    pages: int | None = None
    engine: str | None = None
    detail: str | None = None


def _judged(pages: list[str], engine: str) -> Extraction:
    text = "\n\n".join(pages).replace(WATERMARK, "").replace("\r\n", "\n").replace("\ufffe", "-")
    text = text.encode("utf-8", "replace").decode().strip()  # lone surrogates cannot be stored
    sample = text[:20_000]
    if len(sample.split()) < MIN_WORDS:
        return Extraction("scanned", None, len(pages), engine)
    if len(_WORD.findall(sample[:3000])) < MIN_WORDS:
        return Extraction("garbled", None, len(pages), engine)
    return Extraction("text", text, len(pages), engine)


def _with_pdfium(content: bytes) -> Extraction:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            pages = []
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
            return _judged(pages, "pdfium")
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        return Extraction("locked" if locked else "corrupt", engine="pdfium", detail=str(error))


def _with_pypdf(content: bytes) -> Extraction:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        return _judged([page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages], "pypdf")
    except Exception as error:  # a damaged file can raise anything
        locked = isinstance(error, pypdf.errors.FileNotDecryptedError)
        return Extraction("locked" if locked else "corrupt", engine="pypdf", detail=str(error))


ENGINES: dict[str, Callable[[bytes], Extraction]] = {"pdfium": _with_pdfium, "pypdf": _with_pypdf}


def read_document(location: str, engine: str) -> tuple[str | None, Extraction]:
    """The file's SHA-256, and what it gave."""
    try:
        content = Path(location).read_bytes()
    except FileNotFoundError:
        return None, Extraction("missing")
    sha256 = hashlib.sha256(content).hexdigest()
    if location.lower().endswith(".txt"):
        return sha256, _judged([content.decode("utf-8-sig")], "text")
    first = ENGINES[engine](content)
    if engine == "pdfium" and first.text_status in ("garbled", "corrupt"):
        second = _with_pypdf(content)
        return sha256, second if second.text else first
    return sha256, first
