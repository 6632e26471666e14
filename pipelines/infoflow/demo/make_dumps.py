"""Writes `dumps/` from `sample.toml`. For developers, as it needs reportlab: `python -m infoflow.demo.make_dumps`."""

import csv
import random
import shutil
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from infoflow.demo import DUMPS

Row = dict[str, Any]

SAMPLE = tomllib.loads((DUMPS.parent / "sample.toml").read_text(encoding="utf-8"))
SYDNEY = ZoneInfo("Australia/Sydney")
NOTICE = "Synthetic sample. The company, its people and its figures are invented."
RNA_COLUMNS = (  # noqa: SIM905
    "DATE TIME UNIQUE_STORY_INDEX EVENT_TYPE PNAC STORY_DATE_TIME TAKE_DATE_TIME HEADLINE_ALERT_TEXT "
    "ACCUMULATED_STORY_TEXT TAKE_TEXT PRODUCTS TOPICS RELATED_RICS NAMED_ITEMS HEADLINE_SUBTYPE STORY_TYPE "
    "TABULAR_FLAG ATTRIBUTION LANGUAGE"
).split()


def _write_csv(path: Path, rows: Iterable[Row]) -> None:
    rows = list(rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def _watermark(canvas: Canvas, _: Any) -> None:
    canvas.saveState()
    canvas.rotate(90)
    canvas.setFont("Helvetica", 34)
    canvas.setFillGray(0.85)
    canvas.drawString(250, -45, "For personal use only")
    canvas.restoreState()


def _write_pdf(path: Path, announcement: Row) -> None:
    """Watermarked and encrypted with an empty password, as the exchange's are."""
    company, styles = SAMPLE["companies"][announcement["tickers"].split()[0]], getSampleStyleSheet()
    flow = [Paragraph(company["name"], styles["Heading3"]), Paragraph(escape(announcement["title"]), styles["Title"])]
    flow += [Paragraph(escape(line), styles["BodyText"]) for line in announcement["text"].splitlines()]
    if "table" in announcement:
        ruled = [("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"), ("ALIGN", (1, 0), (-1, -1), "RIGHT")]
        flow += [Spacer(0, 12), Table(announcement["table"], style=ruled)]
    flow += [Spacer(0, 18), Paragraph(company["about"], styles["BodyText"]), Paragraph(NOTICE, styles["Italic"])]
    encryption = StandardEncryption("", "synthetic", strength=128)
    SimpleDocTemplate(str(path), title=announcement["title"], invariant=True, encrypt=encryption).build(
        flow, onFirstPage=_watermark, onLaterPages=_watermark
    )


def _listing() -> Iterator[Row]:
    for each in SAMPLE["announcements"]:
        yield {
            "id": each["id"],
            "tickers": each["tickers"],
            "released_at": each["at"],
            "title": each["title"],
            "file": f"{each['id']}.pdf",
            "price_sensitive": int(each.get("sensitive", False)),
        }


def _keyed_stories() -> list[Row]:
    """An UPDATE reuses the PNAC of the story before it, and deletes that story."""
    stories: list[Row] = []
    for number, story in enumerate(SAMPLE["stories"], 1):
        replaces = stories[-1] if story.get("updates") else None
        pnac = replaces["pnac"] if replaces else f"nDEMO{number:03}"
        utc = story["at"].replace(tzinfo=SYDNEY).astimezone(UTC)
        stories.append(story | {"id": f"{utc:%Y%m%d%H%M%S}{pnac}", "pnac": pnac, "utc": utc, "replaces": replaces})
    return stories


def _event(story: Row, at: datetime, kind: str, headline: str = "", take: str = "") -> Row:
    times = [f"{each:%Y-%m-%d %H:%M:%S}" for each in (story["utc"], at)]
    first = [f"{at:%Y-%m-%d}", f"{at:%H:%M:%S}.000", story["id"], kind, story["pnac"], *times]
    row = dict.fromkeys(RNA_COLUMNS, "") | dict(zip(RNA_COLUMNS, first, strict=False))
    if kind == "DELETE":
        return row
    return row | {
        "HEADLINE_ALERT_TEXT": headline,
        "TAKE_TEXT": "".join(textwrap.fill(line, 70, initial_indent="    ") + "\n" for line in take.splitlines()),
        "PRODUCTS": "AUF",
        "TOPICS": "AU ASIA",
        "RELATED_RICS": story.get("rics") or " ".join(f"{ticker}.AX" for ticker in story["tickers"].split()),
        "ATTRIBUTION": "DEMO",
        "LANGUAGE": story.get("language", "EN"),
    }


def _events(story: Row) -> Iterator[Row]:
    at = story["utc"]
    if story["replaces"]:
        yield _event(story["replaces"], at, "DELETE")
    for alert in story.get("alerts", []):
        yield _event(story, at, "ALERT", alert)
        at += timedelta(seconds=40)
    if "title" in story:
        dateline = f"SYDNEY, {story['at']:%b} {story['at'].day} (Demo Wire) - "
        yield _event(story, at, "HEADLINE", story["title"])
        yield _event(story, at, "STORY_TAKE_OVERWRITE", story["title"], dateline + story["text"])
    if "append" in story:
        yield _event(story, at + timedelta(minutes=6), "STORY_TAKE_APPEND", story["title"], story["append"])


def _labels(stories: list[Row]) -> Iterator[Row]:
    for announcement in SAMPLE["announcements"]:
        for story in stories:
            shares_ticker = set(announcement["tickers"].split()) & set(story.get("tickers", "").split())
            if shares_ticker and "language" not in story and abs(story["at"] - announcement["at"]) < timedelta(days=7):
                marks = story.get("links", {}).get(announcement["id"])
                yield {
                    "announcement_id": announcement["id"],
                    "story_id": story["id"],
                    "annotator": "model-labelled",
                    "link": int(marks is not None),
                    **{name: int(name in (marks or [])) for name in ("first", "back", "anly")},
                    "digest": int(story.get("digest", False)),
                }


def _prices() -> Iterator[Row]:
    noise = random.Random(0)
    days = [date(2025, 2, day) for day in range(1, 29)]
    for ticker, company in SAMPLE["companies"].items():
        close = company["price"]
        for day in (day for day in days if day.weekday() < 5):
            close *= 1 + company["moves"].get(str(day), noise.uniform(-0.7, 0.7)) / 100
            yield {"ticker": ticker, "date": day, "close": f"{close:.2f}"}


def make_dumps(folder: Path) -> None:
    stories = _keyed_stories()
    events = sorted((event for story in stories for event in _events(story)), key=lambda e: (e["DATE"], e["TIME"]))
    _write_csv(folder / "asx/2025/synthetic-announcements.csv", _listing())
    _write_csv(folder / "rna/2025/synthetic-2025-02.csv", events)
    _write_csv(folder / "labels/synthetic-labels.csv", _labels(stories))
    _write_csv(folder / "prices/synthetic-prices.csv", _prices())
    for announcement in SAMPLE["announcements"]:
        _write_pdf(folder / f"asx/2025/{announcement['id']}.pdf", announcement)


if __name__ == "__main__":
    shutil.rmtree(DUMPS, ignore_errors=True)
    make_dumps(DUMPS)
