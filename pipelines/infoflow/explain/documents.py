"""Reads an announcement or a story as one publish held it, and highlights it."""

from dataclasses import dataclass
from datetime import datetime

from infoflow.claims.stage import NUMERALS
from infoflow.explain.explanation import Claim, Document, Part
from infoflow.explain.segments import Mark, cut
from infoflow.explain.snapshot import Row, Snapshot
from infoflow.extract.stage import ANNOUNCEMENT_TEXTS, ANNOUNCEMENTS
from infoflow.ingest.tables import STORIES


@dataclass(frozen=True)
class Stored:
    id: str
    at: datetime
    row: Row
    parts: dict[str, str]
    claims: list[Row]

    def highlighted(self, marks: list[Mark]) -> Document:
        claims = [Mark(claim["part"], claim["offset_start"], claim["offset_end"], "claim") for claim in self.claims]
        return Document(
            self.id,
            self.row["tickers"],
            self.at,
            self.row["title"],
            self.row["file"],
            self.row["line"],
            parts=[
                Part(name, cut(text, [mark for mark in marks + claims if mark.part == name]))
                for name, text in self.parts.items()
                if text
            ],
            claims=[Claim(each["part"], each["numeral"], each["category"], each["p_claim"]) for each in self.claims],
            document=self.row.get("document"),
            text_status=self.row.get("text_status", "text"),
        )


def read_announcement(snapshot: Snapshot, at: datetime | None, announcement_id: str) -> Stored | None:
    """`at` narrows the search to one week."""
    rows = snapshot.rows(ANNOUNCEMENTS, at, announcement_id=announcement_id)
    if not rows or not snapshot.is_kept(ANNOUNCEMENT_TEXTS, released_at := rows[0]["released_at"]):
        return None
    texts = snapshot.rows(ANNOUNCEMENT_TEXTS, released_at, announcement_id=announcement_id)
    parts = {"title": rows[0]["title"] or "", "body": texts[0]["text"] if texts else ""}
    claims = snapshot.rows(NUMERALS, released_at, source="announcement", document_id=announcement_id, is_claim=True)
    return Stored(announcement_id, released_at, rows[0], parts, claims)


def read_story(snapshot: Snapshot, at: datetime | None, story_id: str) -> Stored | None:
    rows = snapshot.rows(STORIES, at, story_id=story_id)
    if not rows:
        return None
    title, alerts, body, published_at = (rows[0][name] for name in ("title", "alerts", "body", "published_at"))
    # With no headline, the title is only the first alert again.
    parts = {"title": "" if title in alerts else title or "", "alerts": "\n\n".join(alerts), "body": body or ""}
    claims = snapshot.rows(NUMERALS, published_at, source="story", document_id=story_id, is_claim=True)
    return Stored(story_id, published_at, rows[0], parts, claims)
