"""Reads one scan's unreadable pages, and keeps each page's text as soon as it is read."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from infoflow.config import Config
from infoflow.errors import InputError
from infoflow.extract.document import joined
from infoflow.extract.files import Deleted, content_of
from infoflow.extract.ocr.pages import own_texts, read_page
from infoflow.extract.pool import Child, Crashed, TimedOut
from infoflow.warehouse.store import Warehouse

MIN_CHARACTERS = 20  # fewer are a logo or noise


class _Failed(Exception):
    pass


class _Answers:
    """A child's answers about one scan. They are kept under `WAREHOUSE/ocr/` by its SHA-256, so none is asked twice."""

    def __init__(self, warehouse: Warehouse, version: int, deadline: float, child: Child, scan: dict[str, Any]) -> None:
        self.warehouse, self.deadline, self.child, self.scan = warehouse, deadline, child, scan
        self.path = warehouse.root / "ocr" / scan["sha256"][:2] / f"{scan['sha256']}-{version}.json"
        self.kept: dict[str, Any] = json.loads(self.path.read_bytes()) if self.path.exists() else {}

    @cached_property
    def content(self) -> bytes:
        try:
            content = content_of(self.scan["location"])
        except Deleted:
            raise _Failed("OCR cannot read it: it is no longer in the dumps.") from None
        if hashlib.sha256(content).hexdigest() != self.scan["sha256"]:
            raise InputError(f"{self.scan['location']} has changed since it was loaded. Run again on its dumps.")
        return content

    def get(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        failure = f"{name}, failed with {self.deadline:g} s"
        if name not in self.kept and failure not in self.kept:
            try:
                self.kept[name] = self._ask(function, *arguments)
            except (TimedOut, Crashed) as error:
                self.kept[failure] = f"OCR failed on {name}: {error}. Change ocr.deadline_seconds to try it again."
            self.warehouse.write_text(self.path, json.dumps(self.kept))
        if name not in self.kept:
            raise _Failed(self.kept[failure])
        return self.kept[name]

    def _ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self.child.call(function, self.content, *arguments, deadline=self.deadline)
        except Crashed:  # perhaps through no fault of the document's
            return self.child.call(function, self.content, *arguments, deadline=self.deadline)


def read_scan(warehouse: Warehouse, config: Config, version: int, child: Child, scan: dict[str, Any]) -> dict[str, Any]:
    """A row of OCR_READINGS, from a row of SCANS."""
    answers = _Answers(warehouse, version, config.ocr.deadline_seconds, child, scan)
    texts: list[str | None] = []
    found: list[tuple[str, float]] = []
    failure = None
    try:
        texts += answers.get("the document", own_texts)
        for number in [number for number, text in enumerate(texts) if text is None][: config.ocr.max_pages]:
            found.append(answers.get(f"page {number + 1}", read_page, number))
            texts[number] = found[-1][0]
    except _Failed as error:
        failure = str(error)

    row = scan | {"pages_read": len(found), "pages_unread": texts.count(None)}
    characters = sum(len(text) for text, _ in found)
    if characters < MIN_CHARACTERS:
        return row | {"ocr_status": "failed" if failure else "no_text", "detail": failure or "OCR found no words."}
    confidence = round(sum(len(text) * each for text, each in found) / characters, 4)
    return row | {
        "ocr_status": "read",
        "detail": failure,
        "text": joined(filter(None, texts)),
        "confidence": confidence,
    }
