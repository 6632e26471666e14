import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infoflow.explain import explain
from infoflow.explain.segments import Mark, cut
from infoflow.warehouse.cleanup import clean
from tests.marts.scenario import COMMENT, PROFIT, REPORT, loaded_fixture  # noqa: F401


def body(document):
    return next(part.segments for part in document.parts if part.name == "body")


def joined(segments, wanted=lambda segment: True):
    return "".join(segment.text for segment in segments if wanted(segment))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=12), st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=5))
def test_each_character_is_in_one_segment_with_the_marks_that_cover_it(text, spans):
    segments = cut(text, [Mark("body", start, end, "passage", number) for number, (start, end) in enumerate(spans)])
    assert joined(segments) == text
    assert [segment.passages for segment in segments for _ in segment.text] == [
        tuple(number for number, (start, end) in enumerate(spans) if start <= place < end) for place in range(len(text))
    ]


def test_evidence_is_marked_in_both_texts(loaded):
    found = explain(loaded.warehouse, "007", "update")
    announcement, story = body(found.announcement), body(found.story)
    assert (joined(announcement), joined(story).strip()) == (PROFIT, (REPORT + COMMENT).strip())

    (rounded,) = (match for match in found.figures if not match.is_exact)
    assert joined(announcement, lambda segment: rounded.number in segment.figures) == "13,482,000"
    assert joined(story, lambda segment: rounded.number in segment.figures) == "13.5"
    (copied,) = (passage for passage in found.passages if passage.story_text.startswith("The board"))
    assert copied.announcement_text == "The board declared a fully franked interim dividend of 7.25 cents a share."
    assert joined(announcement, lambda segment: copied.number in segment.passages) == copied.announcement_text
    assert joined(story, lambda segment: segment.role == "analysis") == COMMENT.strip()
    assert joined(announcement, lambda segment: segment.is_claim) == "215"


def test_the_command_names_the_scores_reasons_model_run_and_source_rows(loaded):
    output = loaded("explain", "007", "first").output
    pair = "announcement_id = '007' and story_id = 'first'"
    ((p_link, model_id, run_id),) = loaded.query(f"select p_link, model_id, run_id from score_history where {pair}")
    for expected in (f"{p_link:.3f} yes", "starter model", " up ", model_id, run_id, "0:04:00 after", "rounded"):
        assert expected in output
    for expected in ("asx/2025/announcements.csv, line 2", "rna/2025/2025-03.csv, line 2", "{215}", "[13.5]F"):
        assert expected in output


def test_an_unlinked_pair_is_explained_and_its_text_stays_text(loaded):
    output = loaded("explain", "007", "rain").output
    assert " down " in output
    assert "[31m[bold]" in output
    assert "\x1b" not in output
    scores = json.loads(loaded("explain", "007", "rain", "--format", "json").stdout)["scores"]
    assert [score["is_positive"] for score in scores] == [False] * 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["7", "first"], "leading zeros"),
        (["007", "' or 1=1"], "There is no story"),
        (["007", "leak"], "must share a ticker"),
        (["007", "first", "--run", "../never"], "No run ../never has published"),
    ],
)
def test_what_cannot_be_explained_is_named(loaded, arguments, message):
    assert message in loaded("explain", *arguments, status=2).stderr


def test_an_earlier_run_is_explained_as_it_was_and_its_scores_outlive_its_files(dumps, infoflow):
    filler = "The directors met in the usual place and discussed the usual business. " * 100
    dumps.announcement("007", "WOM", "2025-03-03T08:30:00+11:00", "Record profit", filler + PROFIT)
    dumps.story("s", "WOM", "2025-03-03T08:34:00+11:00", "Wombat posts record profit", REPORT)
    infoflow.run(dumps)
    then = explain(infoflow.warehouse, "007", "s")
    abridged = infoflow("explain", "007", "s").output
    assert "[13,482,000]F" in abridged
    assert abridged.count("directors") < 10 < infoflow("explain", "007", "s", "--full").output.count("directors")

    dumps.event("s", "2025-03-03T09:00:00+11:00", "STORY_TAKE_OVERWRITE", "", "Rain closed roads.", "WOM.AX")
    infoflow.run(dumps)
    assert explain(infoflow.warehouse, "007", "s").scores != then.scores
    assert explain(infoflow.warehouse, "007", "s", then.run_id) == then

    for path in (infoflow.warehouse.root / "data").rglob("*.parquet"):
        os.utime(path, (0, 0))
    assert clean(infoflow.warehouse).files
    later = explain(infoflow.warehouse, "007", "s", then.run_id)
    assert (later.scores, later.figures) == (then.scores, [])
    assert "the story from rna/2025/2025-03.csv, line 2" in later.notes[1]
    assert "cleaned up" in infoflow("explain", "007", "s", "--run", then.run_id).output
