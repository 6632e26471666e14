"""Matches figures by value, and story sentences to announcement sentences by their words."""

import polars as pl

from infoflow.features.pair import PAIR, PAIRS
from infoflow.text.stage import ANNOUNCEMENT, STORY, Source
from infoflow.text.tokens import STOPWORDS, words
from infoflow.warehouse.tables import Scan, Table


def _side(scan: Scan, source: Source, table: Table) -> pl.LazyFrame:
    names = {"document_id": "id", "offset_start": "start", "offset_end": "end"}
    names |= {name: name for name in ("sentence", "part", "numeral", "value") if name in table.columns}
    return scan(table).rename({old: f"{source.name}_{new}" for old, new in names.items()})


def find_evidence(scan: Scan) -> tuple[pl.DataFrame, pl.DataFrame]:
    pairs = scan(PAIRS).select(PAIR)
    ours, theirs = (
        _side(scan, source, source.figures).filter(~pl.col("unit").is_in(["date", "code"]))
        for source in (STORY, ANNOUNCEMENT)
    )
    gap = (pl.col("story_value") - pl.col("announcement_value")).abs()
    matches = (
        pairs.join(ours, on="story_id")
        .join(theirs, on=["announcement_id", "unit"])
        .filter(gap <= pl.col("step") / 2, pl.col("story_value") >= 10 * pl.col("step"))
        .sort(*PAIR, "story_sentence", "story_start", gap, "announcement_sentence", "announcement_start")
        .unique([*PAIR, "story_sentence", "story_start"], keep="first", maintain_order=True)
        .with_columns(is_exact=gap < 1e-9, is_repeated=False, weight=(pl.col("story_value") / pl.col("step")).log10())
    )
    story, announcement = (_side(scan, source, source.sentences) for source in (STORY, ANNOUNCEMENT))
    story_terms, announcement_terms = (
        side.select("^.*_(id|sentence)$", term=words(pl.col("text")).list.unique())
        .explode("term")
        .filter(~pl.col("term").is_in(STOPWORDS))
        for side in (story, announcement)
    )
    aligned = (
        pairs.join(story_terms.with_columns(terms=pl.len().over("story_id", "story_sentence")), on="story_id")
        .join(announcement_terms, on=["announcement_id", "term"])
        .group_by(*PAIR, "story_sentence", "announcement_sentence")
        .agg(similarity=pl.len() / (pl.col("terms").first() + 1))
        .sort("similarity", "announcement_sentence", descending=[True, False])
        .unique([*PAIR, "story_sentence"], keep="first")
        .join(announcement.select("^announcement_.*$"), on=["announcement_id", "announcement_sentence"])
    )
    similarity, text = pl.col("similarity"), pl.col("text")
    role = (
        pl.when(similarity >= 0.4)
        .then(pl.lit("reported"))
        .when(text.str.contains("analyst|broker"))
        .then(pl.lit("analysis"))
        .when(text.str.contains(r"\b(founded|since|last year)\b"))
        .then(pl.lit("background"))
        .otherwise(pl.lit("other"))
    )
    passage = pl.when(similarity >= 0.85).then(pl.lit("verbatim")).when(similarity >= 0.4).then(pl.lit("reworded"))
    sentences = (
        pairs.join(story, on="story_id")
        .join(aligned, on=[*PAIR, "story_sentence"], how="left")
        .with_columns(role=role, passage=passage, is_repeated=False)
        .sort(*PAIR, "story_sentence")
    )
    return matches.collect(), sentences.collect()
