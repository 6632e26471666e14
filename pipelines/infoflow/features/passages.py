"""Measures how much of each story sentence the announcement holds, and in which of its sentences.

An item is one pair's story sentence, and an entry is one announcement's term. A sparse matrix of items by entries
turns every sum into a product, which is several times faster than joining and grouping.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from infoflow.features.sides import Side

OPENING_CHARS = 2500  # news is mostly drawn from an announcement's first page
OCCURRENCES = 8  # of one word in one announcement, that a sentence can be aligned by

PRIOR_WEIGHT = 2.0  # keeps a sentence of two words from being a perfect match
DIGITS = 3  # sums are rounded, since the order in which floats are added varies between runs


def _phrases(terms: pl.DataFrame) -> pl.DataFrame:
    """Neighbouring terms, as one term."""
    return terms.with_columns(
        term=pl.col("term") ^ (pl.col("term").shift(-1) // 3),
        weight=pl.min_horizontal("weight", pl.col("weight").shift(-1)),
    ).filter(pl.col("row") == pl.col("row").shift(-1))


def _matrix(rows: pl.Series, columns: pl.Series, values: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    return csr_array((np.asarray(values, np.float64), (rows.to_numpy(), columns.to_numpy())), shape)


def _is_within_first(occurrences: int) -> pl.Expr:
    return pl.col("entry").ne_missing(pl.col("entry").shift(occurrences))


@dataclass(frozen=True)
class _Overlap:
    ours: pl.DataFrame  # the items' terms that their announcement holds, with `item` and `entry`
    theirs: pl.DataFrame  # the announcements' terms, by `entry` and then in order
    items: int
    entries: int

    @classmethod
    def of(cls, scope: pl.DataFrame, story_terms: pl.DataFrame, announcement_terms: pl.DataFrame) -> "_Overlap":
        def key(announcement: str) -> pl.Expr:
            return pl.col("term") ^ pl.col(announcement).hash()

        told = announcement_terms.select("row", "term", key=key("doc")).join(
            story_terms, on="term", how="semi", maintain_order="left"
        )
        theirs = told.select("key", "row").sort("key", maintain_order=True).with_columns(entry=pl.col("key").rle_id())
        entries = theirs.filter(_is_within_first(1)).select("key", "entry")
        ours = (
            scope.lazy()
            .join(story_terms.lazy(), on="row")
            .select("item", "weight", "is_name", key=key("announcement"))
            .join(entries.lazy(), on="key")
        )
        return cls(ours.collect(), theirs, len(scope), len(entries))

    def best(self, of_sentences: pl.Series) -> np.ndarray:
        """For each entry, the highest value among the sentences that hold it."""
        best, values = np.zeros(self.entries, np.float32), of_sentences.cast(pl.Float32).gather(self.theirs["row"])
        np.maximum.at(best, self.theirs["entry"].to_numpy(), values.to_numpy())
        return best

    def found(self, weight: pl.Expr, worth: np.ndarray) -> pl.Series:
        """For each item, the sum of its terms' weights, each times the `worth` of its entry."""
        values = self.ours.select(weight).to_series().to_numpy() * worth[self.ours["entry"].to_numpy()]
        return pl.Series(np.bincount(self.ours["item"].to_numpy(), values, self.items), dtype=pl.Float64).round(DIGITS)

    def by_sentence(self, sentences: int) -> Any:
        """The weight that each item shares with each announcement sentence."""
        early = self.theirs.filter(_is_within_first(OCCURRENCES))
        holds = _matrix(early["entry"], early["row"], np.ones(len(early)), (self.entries, sentences)).sign()
        return _matrix(self.ours["item"], self.ours["entry"], self.ours["weight"], (self.items, self.entries)) @ holds


def _closest(shared: Any) -> pl.DataFrame:
    """Each item's announcement sentence that shares most weight with it; the first, if several do."""
    counts = np.diff(shared.indptr)
    items = np.flatnonzero(counts)
    weights, starts = shared.data.round(DIGITS), shared.indptr[items]
    aligned = np.maximum.reduceat(weights, starts)
    candidates = np.where(weights == aligned.repeat(counts[items]), shared.indices, shared.shape[1])
    closest = {"item": items, "their_row": np.minimum.reduceat(candidates, starts), "aligned": aligned}
    return pl.DataFrame(closest).cast({"item": pl.UInt32, "their_row": pl.UInt32})


def support_of_sentences(rows: pl.DataFrame, stories: Side, announcements: Side, matches: pl.DataFrame) -> pl.DataFrame:
    """For each pair and story sentence in scope: its weight, how much is found, and the closest sentence."""
    scope = rows.filter("in_scope").select("pair", "announcement", "row").with_row_index("item")
    our_words = stories.terms.group_by("row", "term").agg(pl.max("weight", "is_name"))
    our_phrases = _phrases(stories.terms)
    words = _Overlap.of(scope, our_words, announcements.terms)
    phrases = _Overlap.of(scope, our_phrases, _phrases(announcements.terms))

    sentences, weight = announcements.sentences, pl.col("weight").cast(pl.Float64)
    credit, names = sentences["credit"], weight * pl.col("is_name")
    figures = matches.join(scope, on=["pair", "row"])
    by_figure = _matrix(figures["item"], figures["their_row"], figures["weight"], (len(scope), len(sentences)))
    in_opening = words.best(sentences["offset_start"] < OPENING_CHARS)
    return (
        scope.with_columns(
            words_found=words.found(weight, words.best(credit)),
            names_found=words.found(names, np.ones(words.entries)),
            words_in_opening=words.found(weight, words.best(credit) * in_opening),
            words_in_title=words.found(weight, words.best(sentences["part"] == "title")),
            phrases_found=phrases.found(weight, phrases.best(credit)),
        )
        .join(our_words.group_by("row").agg(words=weight.sum(), names=names.sum()), on="row", how="left")
        .join(our_phrases.group_by("row").agg(phrases=weight.sum()), on="row", how="left")
        .join(_closest(words.by_sentence(len(sentences)) + by_figure), on="item", how="left")
        .with_columns(new_names=pl.col("names").round(DIGITS) - pl.col("names_found"))
        .with_columns(pl.col("words", "phrases", "new_names").round(DIGITS))
        .drop("item", "announcement", "names", "names_found")
    )


def share(found: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return found / (whole + PRIOR_WEIGHT)
