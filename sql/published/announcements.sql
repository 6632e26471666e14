-- One row is an announcement.
--
-- announcement_id: The announcement's id, exactly as in its listing.
-- tickers: Bare codes, sorted.
-- released_at: When the exchange released it.
-- title: Its headline.
-- price_sensitive: The exchange's flag; null where the listing does not say.
-- has_text: Whether its document gave text.
-- text_status: The outcome of extraction: text, scanned, garbled, locked, corrupt, missing, timed_out or too_large.
-- text_detail: Why there is no text, or why OCR stopped early.
-- pages: The pages in its PDF.
-- pages_unread: Its pages that are pictures or garbled, and that OCR has not read.
-- engine: What read the document: pdfium, pypdf, rapidocr, or text for a plain text file.
-- ocr_status: Null unless it is mostly unreadable; then waiting, off, read, no_text or failed.
-- ocr_confidence: OCR's mean confidence in a character that it read, from 0 to 1.
-- document: The document's path within the dumps.
-- document_sha256: The SHA-256 of the document.
-- year: The year of the dump that it came from.
-- file: The input file, by its path within the dumps.
-- line: The line of that file on which the row starts.

select
    announcement_id,
    tickers,
    released_at,
    title,
    price_sensitive,
    text_status = 'text' as has_text,
    text_status,
    detail as text_detail,
    pages,
    pages_unread,
    engine,
    ocr_status,
    ocr_confidence,
    document,
    sha256 as document_sha256,
    year,
    file,
    line
from stored.announcements
order by released_at, announcement_id
