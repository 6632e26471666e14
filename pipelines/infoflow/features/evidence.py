"""Gathers one shard's evidence: figure matches, a passage and a role for each story sentence, and a summary."""

from dataclasses import dataclass

import polars as pl

from infoflow.features import cues
from infoflow.features.figure_matches import match_figures, story_figures
from infoflow.features.pair import PAIR
from infoflow.features.passages import share, support_of_sentences
from infoflow.features.sides import announcement_side, pair_rows, story_side
from infoflow.features.summary import summarise
from infoflow.warehouse.tables import Scan

REWORDED_FROM = 0.3  # of a sentence's weight, in one announcement sentence
MIN_ALIGNED_WEIGHT = 4.0
VERBATIM_FROM = 0.85  # of its neighbouring words


@dataclass(frozen=True)
class Evidence:
    figure_matches: pl.DataFrame
    sentences: pl.DataFrame
    summary: pl.DataFrame


def _place(side: str, located: pl.DataFrame, index: pl.Series, *more: str) -> pl.DataFrame:
    names = {"sentence": "sentence", "part": "part", "offset_start": "start", "offset_end": "end"}
    names |= {name: name for name in more}
    return located.select(pl.col(old).gather(index).alias(f"{side}_{new}") for old, new in names.items())


def _judge_sentences(sentences: pl.DataFrame) -> pl.DataFrame:
    weight = pl.col("words") + pl.col("figures")
    similarity = share(pl.col("aligned"), weight).clip(0, 1)
    found = share(pl.col("words_found") + pl.col("figures_found"), weight)
    is_passage = (similarity >= REWORDED_FROM) & (pl.col("aligned") >= MIN_ALIGNED_WEIGHT)
    is_verbatim = (
        (pl.col("phrases_found") >= VERBATIM_FROM * pl.col("phrases")) & (similarity >= 0.6) & (pl.col("phrases") > 0)
    )
    # How sure it is that the story added this sentence.
    added = ((0.85 - found) / 0.35).clip(0, 1) * ((0.55 - similarity) / 0.3).clip(0, 1) * (pl.col("part") == "body")
    role = (
        pl.when(~pl.col("in_scope"))
        .then(pl.lit("other"))
        .when((pl.col("commentator") > 0) & (similarity < 0.5))
        .then(pl.lit("analysis"))
        .when(is_passage | (found >= 0.55))
        .then(pl.lit("reported"))
        .otherwise(cues.added_role())
    )
    return sentences.with_columns(similarity=similarity, found=found, added=added, role=role).with_columns(
        passage=pl.when(is_passage & (pl.col("role") == "reported")).then(
            pl.when(is_verbatim).then(pl.lit("verbatim")).otherwise(pl.lit("reworded"))
        )
    )


def find_evidence(scan: Scan, pairs: pl.DataFrame) -> Evidence:
    pairs = pairs.with_row_index("pair").with_columns(
        announcement=pl.col("announcement_id").rank("dense"), story=pl.col("story_id").rank("dense")
    )
    announcements, stories = announcement_side(scan, pairs), story_side(scan, pairs)
    rows = pair_rows(pairs, stories)
    wanted = story_figures(rows, stories, announcements)
    matches = match_figures(wanted, stories, announcements)
    repeated = announcements.sentences["is_repeated"]
    matches = matches.with_columns(repeated.gather(matches["their_row"]))

    figures = wanted.join(matches.select("pair", "figure", "credit"), on=["pair", "figure"], how="left")
    weight = pl.col("weight").cast(pl.Float64)
    by_sentence = figures.group_by("pair", "row").agg(
        figures=weight.sum().round(3), figures_found=(weight * pl.col("credit")).sum().round(3)
    )
    sentences = (
        rows.join(support_of_sentences(rows, stories, announcements, matches), on=["pair", "row"], how="left")
        .join(by_sentence, on=["pair", "row"], how="left")
        .with_columns(pl.col(pl.Float64).fill_null(0))
        .sort("pair", "row")
    )
    about_story = stories.sentences.drop("row", "doc", "document_id", "text", "content", "named", "passage_about")
    sentences = _judge_sentences(sentences.hstack(about_story[sentences["row"]]))

    credit = announcements.sentences["credit"].gather(sentences["their_row"])
    sentences = sentences.with_columns(credit).with_columns(fresh_similarity=pl.col("similarity") * pl.col("credit"))

    aligned_to = sentences.select(pl.when(pl.col("passage").is_not_null()).then("their_row")).to_series()
    return Evidence(
        figure_matches=pl.concat(
            [
                pairs.select(PAIR)[matches["pair"]],
                _place("story", stories.figures, matches["figure"], "numeral", "value"),
                _place("announcement", announcements.figures, matches["their_figure"], "numeral"),
                matches.select(
                    "unit",
                    "is_exact",
                    "is_shown",
                    "is_repeated",
                    pl.col("weight").round(2),
                    announcement_value="their_value",
                ),
            ],
            how="horizontal",
        ),
        sentences=pl.concat(
            [
                pairs.select(PAIR)[sentences["pair"]],
                _place("story", stories.sentences, sentences["row"]),
                _place("announcement", announcements.sentences, aligned_to),
                sentences.select("role", "passage", pl.col("similarity").round(3), repeated.gather(aligned_to)),
            ],
            how="horizontal",
        ),
        summary=summarise(pairs, sentences, matches, stories, announcements),
    )
