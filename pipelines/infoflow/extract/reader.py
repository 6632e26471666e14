"""Reads a shard's documents on every core, parsing only those that no earlier build has parsed."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from infoflow.config.extract import Extract
from infoflow.extract.document import Extraction, prepare, read_pdf
from infoflow.extract.files import Deleted, Unreachable, content_of, size_of
from infoflow.extract.plain_text import read_plain_text
from infoflow.extract.pool import Child, Crashed, TimedOut, map_in_children
from infoflow.warehouse.store import key_of

Row = dict[str, Any]  # of READINGS


class Reader:
    def __init__(self, settings: Extract, version: int, earlier: Iterable[Row]) -> None:
        """`earlier` goes from old to new."""
        self.settings = settings
        self._rules = key_of(version, settings.engine)
        # A document that ran into a limit is tried again when the limits change. The others are not.
        self._limits = key_of(version, settings.model_dump(exclude={"workers"}))
        self._by_stamp = {(row["location"], row["stamp"]): row for row in earlier}
        self._by_content = {row["sha256"]: row for row in self._by_stamp.values() if self._is_current(row)}

    def read(self, documents: list[Row]) -> list[Row]:
        """Each document has an announcement_id, document, location and stamp. One that is missing has no reading."""
        known, unknown = [], []
        for document in documents:
            same = self._by_stamp.get((document["location"], document["stamp"]))
            try:
                if not (same and self._is_current(same)):
                    unknown.append((size_of(document["location"]), document))
                    continue
            except Deleted:
                pass
            except Unreachable:
                if not same:
                    raise
            if same:  # under other settings too, if its file is gone: absence deletes nothing
                known.append(same | document)
        # Large ones first, so that no core is left with a long one while the others are idle.
        unknown.sort(key=lambda sized: sized[0], reverse=True)
        return known + list(filter(None, map_in_children(self._read_one, unknown, prepare, self.settings.workers)))

    def _is_current(self, row: Row) -> bool:
        return row["rules"] in (self._rules, self._limits)

    def _read_one(self, child: Child, sized: tuple[int, Row]) -> Row | None:
        size_bytes, document = sized
        if (megabytes := size_bytes / 1e6) > self.settings.max_mb:
            detail = f"It has {megabytes:,.1f} MB, and extract.max_mb is {self.settings.max_mb:g}."
            return document | asdict(Extraction("too_large", detail=detail)) | {"sha256": None, "rules": self._limits}
        try:
            content = content_of(document["location"])
        except Deleted:
            return None
        sha256 = hashlib.sha256(content).hexdigest()
        if same := self._by_content.get(sha256):
            return same | document
        is_plain = document["document"].lower().endswith(".txt")
        outcome, rules = (read_plain_text(content), self._rules) if is_plain else self._parse(child, content)
        return document | asdict(outcome) | {"sha256": sha256, "rules": rules}

    def _parse(self, child: Child, content: bytes) -> tuple[Extraction, str]:
        deadline, chosen = self.settings.deadline_seconds, self.settings.engine
        # A first crash may be no fault of the document's, as when the system was short of memory.
        for engine in (chosen, chosen, "pypdf"):
            try:
                outcome = child.call(read_pdf, content, engine, self.settings.max_pages, deadline=deadline)
                return outcome, self._limits if outcome.text_status == "too_large" else self._rules
            except TimedOut:
                detail = f"It took over {deadline:g} s. Change extract.deadline_seconds to try it again."
                return Extraction("timed_out", engine=engine, detail=detail), self._limits
            except Crashed as error:
                outcome = Extraction("corrupt", engine=engine, detail=f"Reading it crashed: {error}.")
        return outcome, self._limits
