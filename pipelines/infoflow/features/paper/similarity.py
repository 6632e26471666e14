"""Seven similarity scores, after Metzler et al. (2005), over the words of the texts, of the titles, and the numbers.

These are the only families with anything fitted: the IDF of each word, and the edges of each score's bins.
"""

from dataclasses import dataclass
from typing import Self

import polars as pl

from infoflow.features.paper.documents import Documents, of_each_pair, terms_like

BINS = 10
FIELD = pl.Enum(["text", "title", "number"])

_WORDS, _IDF = pl.col("shared_words"), pl.col("shared_idf")
SCORES = {
    "overlap": _WORDS / (pl.col("words") + pl.col("words_story") - _WORDS),
    "story_overlap": _WORDS / pl.col("words_story"),
    "idf_story_overlap": _IDF / pl.col("idf_story"),
    "story_overlap_by_idf": _WORDS / pl.col("words_story") * _IDF,
    "tfidf_overlap": pl.col("shared_tfidf"),
    "cosine": pl.col("product") / (pl.col("norm") * pl.col("norm_story")),
    "tfidf_cosine": pl.col("idf_product") / (pl.col("idf_norm") * pl.col("idf_norm_story")),
}


def bags_of(documents: Documents) -> pl.DataFrame:
    """`document, field, term, count`."""
    words = documents.text.unigrams
    bags = {"text": words, "title": documents.title.unigrams, "number": words.filter(terms_like(words["term"], r"\d"))}
    return pl.concat(bag.with_columns(field=pl.lit(field, FIELD)) for field, bag in bags.items())


def shared_terms(pairs: pl.DataFrame, announcement_bags: pl.DataFrame, story_bags: pl.DataFrame) -> pl.DataFrame:
    """`pair, field, term, count, count_story`."""
    in_story = of_each_pair(pairs, "story", story_bags).rename({"announcement": "document", "count": "count_story"})
    shared = in_story.join(announcement_bags.lazy(), on=["document", "field", "term"])
    return shared.select("pair", "field", "term", "count", "count_story").collect()


@dataclass(frozen=True)
class Bags:
    """All that the scores need, whatever the IDF."""

    terms: pl.DataFrame  # from `bags_of`, for both sources
    shared: pl.DataFrame  # from `shared_terms`


@dataclass(frozen=True)
class Idf:
    documents: int
    frequencies: pl.DataFrame  # term, documents

    @classmethod
    def fit(cls, bags: Bags, pairs: pl.DataFrame) -> Self:
        documents = pl.concat([pairs["announcement"], pairs["story"]]).unique()
        terms = bags.terms.lazy().filter(pl.col("document").is_in(documents.implode()))
        frequencies = terms.unique(["document", "term"]).group_by("term").agg(documents=pl.len())
        return cls(len(documents), frequencies.cast({"term": pl.String}).sort("term").collect())

    def added_to(self, terms: pl.DataFrame) -> pl.LazyFrame:
        frequencies = self.frequencies.lazy().cast({"term": terms.schema["term"]})
        idf = ((self.documents + 1) / (pl.col("documents").fill_null(0) + 0.5)).log()
        return terms.lazy().join(frequencies, on="term", how="left").with_columns(idf=idf)


@dataclass(frozen=True)
class Scaling:
    """What these families take from the training pairs."""

    idf: Idf
    tops: dict[str, float]


def similarity_scores(bags: Bags, pairs: pl.DataFrame, idf: Idf) -> pl.DataFrame:
    """`pair, field` and each of the scores, which are 0 where nothing is shared."""
    count, count_story, weight = pl.col("count").cast(pl.Float64), pl.col("count_story"), pl.col("idf")
    totals = (
        idf.added_to(bags.terms)
        .group_by("document", "field")
        .agg(words=pl.len(), idf=weight.sum(), norm=(count**2).sum(), idf_norm=((count * weight) ** 2).sum())
        .with_columns(pl.col("norm", "idf_norm").sqrt())
        .collect()
        .lazy()
    )
    shared = (
        idf.added_to(bags.shared)
        .group_by("pair", "field")
        .agg(
            shared_words=pl.len(),
            shared_idf=weight.sum(),
            shared_tfidf=(count.log1p() * count_story.log1p() * weight).sum(),
            product=(count * count_story).sum(),
            idf_product=(count * count_story * weight**2).sum(),
        )
    )
    return (
        pairs.lazy()
        .join(pl.LazyFrame({"field": FIELD.categories.cast(FIELD)}), how="cross")
        .join(shared, on=["pair", "field"], how="left")
        .join(totals, left_on=["announcement", "field"], right_on=["document", "field"], how="left")
        .join(totals, left_on=["story", "field"], right_on=["document", "field"], how="left", suffix="_story")
        # Rounded, so that the order of a sum cannot move a score across the edge of a bin.
        .select("pair", "field", **{name: score.fill_null(0).round(9) for name, score in SCORES.items()})
        .collect()
    )


def _one_score_a_row(scores: pl.DataFrame) -> pl.DataFrame:
    rows = scores.unpivot(index=["pair", "field"], variable_name="score")
    return rows.with_columns(name=pl.format("{} {}", "field", "score"))


def bin_tops(scores: pl.DataFrame) -> dict[str, float]:
    """Equal bins run from 0 to the highest score seen in training."""
    return dict(_one_score_a_row(scores).group_by("name").agg(pl.max("value")).sort("name").rows())


def binned_similarity(scores: pl.DataFrame, tops: dict[str, float]) -> pl.DataFrame:
    """Three families, as `pair, family, value`."""
    top = pl.col("name").replace_strict(tops, default=0.0, return_dtype=pl.Float64)
    share = (pl.col("value") / top).fill_nan(0).clip(0, 1)
    number = (BINS * share).round(6).floor().cast(pl.Int32).clip(0, BINS - 1)
    family = pl.format("{}_similarity", "field")
    return _one_score_a_row(scores).select("pair", family=family, value=pl.format("{} {}", "score", number))
