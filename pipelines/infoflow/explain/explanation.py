"""What an explanation holds. All text is the documents' own, unescaped."""

from dataclasses import dataclass
from datetime import datetime

from infoflow.models.estimator import Reason


@dataclass(frozen=True)
class Segment:
    """A stretch of text with one highlighting. A part's segments add up to its text."""

    text: str
    passages: tuple[int, ...] = ()  # the numbers of the passages that cover it, the same in both documents
    figures: tuple[int, ...] = ()  # likewise for figure matches
    role: str | None = None  # of a story's sentence: reported, background, analysis or other
    is_claim: bool = False


@dataclass(frozen=True)
class Part:
    name: str  # title, alerts or body
    segments: list[Segment]


@dataclass(frozen=True)
class Claim:
    part: str
    numeral: str
    category: str
    p_claim: float


@dataclass(frozen=True)
class Document:
    id: str
    tickers: list[str]
    at: datetime
    title: str | None
    file: str
    line: int
    parts: list[Part]  # only those that have text
    claims: list[Claim]
    document: str | None = None  # an announcement's PDF or text file, by its path within the dumps
    text_status: str = "text"


@dataclass(frozen=True)
class FigureMatch:
    number: int  # from 1, in the story's order
    story_numeral: str
    announcement_numeral: str
    unit: str
    story_value: float
    announcement_value: float
    is_exact: bool
    is_repeated: bool


@dataclass(frozen=True)
class Passage:
    number: int  # from 1, in the story's order
    story_text: str
    announcement_text: str
    kind: str  # verbatim or reworded
    similarity: float
    is_repeated: bool


@dataclass(frozen=True)
class Score:
    task: str  # link, first, back or anly
    probability: float
    is_positive: bool
    scored_by: str  # starter or trained
    reasons: list[Reason]  # the strongest first


@dataclass(frozen=True)
class Explanation:
    announcement_id: str
    story_id: str
    scores: list[Score]
    model_id: str
    model_run_id: str  # the run that made the model
    run_id: str  # the run that published these scores
    published_at: datetime
    # None only for an earlier run, when the document has since been forgotten.
    announcement: Document | None
    story: Document | None
    lag_seconds: int | None
    figures: list[FigureMatch]
    passages: list[Passage]
    notes: list[str]  # what the reader must be told, such as that an old run's evidence is no longer kept
