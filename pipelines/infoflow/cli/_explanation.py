"""Prints an explanation. Every highlight also has a mark in the text, so that it survives a pipe."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from rich.console import Console
from rich.table import Table
from rich.text import Text

from infoflow.cli._output import plain
from infoflow.explain.explanation import Document, Explanation, Part, Score, Segment

WIDTH = 120
REASONS_SHOWN = 12
WHOLE_TEXT_CHARS = 4000  # a longer announcement is cut down to its evidence and first claims
CLAIMS_SHOWN = 10
CONTEXT_CHARS = 160
KEY = "P1 is a shared passage, [12]F1 a shared figure, and {12} a claim about the future."
ROLE_STYLES = {"background": "blue", "analysis": "magenta"}


def print_explanation(explanation: Explanation, zone: ZoneInfo, full: bool) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH

    def section(title: str, rows: list[tuple[str | Text, ...]]) -> None:
        grid = Table.grid(padding=(0, 2))
        for place in range(len(rows[0]) if rows else 0):
            grid.add_column(overflow="fold", no_wrap=place == 0)
        for row in rows:
            grid.add_row(*(cell if isinstance(cell, Text) else Text(plain(cell)) for cell in row))
        console.print(Text(plain(title), "bold"), grid if rows else "None.", "", sep="\n")

    section(
        "Scores (FIRST, BACK and ANLY need a link, so none is above LINK)",
        [row for score in explanation.scores for row in _score_rows(score, full)],
    )
    section("Origin", [*_origin_rows(explanation, zone), *(("Note", note) for note in explanation.notes)])
    section("Shared figures (story, then announcement)", list(_figure_rows(explanation)))
    section("Shared passages (story, then announcement)", list(_passage_rows(explanation)))
    console.print(Text(KEY + "\n", "dim"))
    if story := explanation.story:
        section(f"Story {story.id}", list(_text_rows(story, full=True)))
    if announcement := explanation.announcement:
        section(f"Announcement {announcement.id}", list(_text_rows(announcement, full)))


def _score_rows(score: Score, full: bool) -> Iterator[tuple[str | Text, ...]]:
    verdict = f"{score.probability:.3f} {'yes' if score.is_positive else 'no'}"
    yield Text(score.task.upper(), "bold"), Text(verdict, "bold"), f"{score.scored_by} model, moved in log odds by:"
    shown = score.reasons if full else score.reasons[:REASONS_SHOWN]
    for reason in shown:
        value = "" if reason.value is None else f" ({reason.value:.3g})"
        yield "", _push(reason.log_odds), reason.description + value
    if rest := score.reasons[len(shown) :]:
        yield "", _push(sum(reason.log_odds for reason in rest)), f"{len(rest)} smaller, which --full shows"


def _push(log_odds: float) -> Text:
    return Text(f"{log_odds:+.2f} up", "green") if log_odds > 0 else Text(f"{log_odds:+.2f} down", "red")


def _origin_rows(explanation: Explanation, zone: ZoneInfo) -> Iterator[tuple[str, str]]:
    for name, document in (("Announcement", explanation.announcement), ("Story", explanation.story)):
        if document:
            at = f"{document.at.astimezone(zone):%Y-%m-%d %H:%M:%S %Z}"
            yield name, f"{document.id}  {' '.join(document.tickers)}  {at}"
            yield "", f"{document.file}, line {document.line}" + (f"; {document.document}" if document.document else "")
    if (lag := explanation.lag_seconds) is not None:
        yield "Lag", f"the story came {timedelta(seconds=abs(lag))} {'before' if lag < 0 else 'after'} the release"
    yield "Model", f"{explanation.model_id}, made by run {explanation.model_run_id}"
    yield "Run", f"{explanation.run_id}, published {explanation.published_at.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def _remarks(*remarks: str, is_repeated: bool) -> str:
    return ", ".join([*remarks, *["already in an earlier announcement"] * is_repeated])


def _figure_rows(explanation: Explanation) -> Iterator[tuple[str, ...]]:
    for match in explanation.figures:
        value = f"{match.unit} {match.announcement_value:,.12g}"
        remarks = _remarks(value, "exact" if match.is_exact else "rounded", is_repeated=match.is_repeated)
        yield f"F{match.number}", match.story_numeral, match.announcement_numeral, remarks


def _passage_rows(explanation: Explanation) -> Iterator[tuple[str | Text, ...]]:
    for passage in explanation.passages:
        remarks = _remarks(passage.kind, f"similarity {passage.similarity:.2f}", is_repeated=passage.is_repeated)
        yield f"P{passage.number}", Text(remarks, "dim")
        yield "", "S: " + _unwrapped(passage.story_text)
        yield "", "A: " + _unwrapped(passage.announcement_text)


def _unwrapped(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _text_rows(document: Document, full: bool) -> Iterator[tuple[str | Text, ...]]:
    """One row for each sentence of a story, and for each passage of an announcement and each stretch between."""
    for part in document.parts:
        is_short = sum(len(segment.text) for segment in part.segments) <= WHOLE_TEXT_CHARS
        segments = part.segments if full or is_short else _abridged(part)
        name = part.name
        for (passages, role), run in groupby(segments, lambda segment: (segment.passages, segment.role)):
            text = Text.assemble(*map(_marked, run), style="yellow" if passages else ROLE_STYLES.get(role or "", ""))
            if blank := len(text) - len(text.plain.lstrip()):
                text = text[blank:]
            if text:
                yield Text(name, "dim"), " ".join([role or "", *(f"P{number}" for number in passages)]).strip(), text
                name = ""
    if document.text_status != "text":
        yield Text("body", "dim"), "", f"No text ({document.text_status}), so only the title was matched."


def _marked(segment: Segment) -> Text:
    text = plain(_unwrapped(segment.text))
    if segment.is_claim:
        text = f"{{{text}}}"
    if segment.figures:
        return Text(f"[{text}]" + ",".join(f"F{number}" for number in segment.figures), "bold cyan")
    return Text(text, "bold underline" if segment.is_claim else "")


def _abridged(part: Part) -> Iterator[Segment]:
    claims = [place for place, segment in enumerate(part.segments) if segment.is_claim][:CLAIMS_SHOWN]
    is_wanted = [bool(each.passages or each.figures) or place in claims for place, each in enumerate(part.segments)]
    for wanted, run in groupby(zip(is_wanted, part.segments, strict=True), lambda each: each[0]):
        segments = [segment for _, segment in run]
        text = "".join(segment.text for segment in segments)
        if wanted or len(text) < 3 * CONTEXT_CHARS:
            yield from segments
        else:
            head, tail = text[:CONTEXT_CHARS].rsplit(" ", 1)[0], text[-CONTEXT_CHARS:].split(" ", 1)[-1]
            yield Segment(f"{head} (... {len(text) - len(head) - len(tail):,} characters that --full shows) {tail}")
