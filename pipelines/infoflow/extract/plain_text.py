"""Reads a document that is a text file. Nothing here can hang or crash, so it needs no child process."""

from infoflow.errors import InputError
from infoflow.extract.document import Extraction
from infoflow.extract.legibility import SAMPLE_CHARACTERS, is_mostly_symbols, storable, without_watermark
from infoflow.ingest.small_table import decode

_NOT_TEXT = Extraction("garbled", engine="text", detail="It is not text in UTF-8, UTF-16 or Windows-1252.")


def read_plain_text(content: bytes) -> Extraction:
    try:
        decoded = decode(content, "The document")
    except InputError:
        return _NOT_TEXT
    if is_mostly_symbols(decoded[:SAMPLE_CHARACTERS]):
        return _NOT_TEXT
    if text := storable(without_watermark(decoded)):
        return Extraction("text", text, engine="text")
    return Extraction("corrupt", engine="text", detail="It is empty.")
