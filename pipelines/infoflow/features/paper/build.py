"""Builds the families for a set of pairs. Slow to import."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.features.paper import similarity
from infoflow.features.paper.documents import Documents, analyse
from infoflow.features.paper.matrix import FAMILY, Matrix
from infoflow.features.paper.ngrams import ngram_sets
from infoflow.features.paper.precision import number_precision
from infoflow.features.paper.sentences import sentence_matches
from infoflow.features.paper.sequences import common_sequences
from infoflow.features.paper.similarity import Scaling
from infoflow.features.paper.timing import IS_WITHIN_CUT_OFF, time_lag, time_of_day

BATCH_BYTES = 20_000_000  # of announcement text, whose tokens take some ten times as much memory


@dataclass(frozen=True)
class PaperFeatures:
    pairs: pl.DataFrame  # those within the cut-off; `pair` is the row in a matrix
    unfitted: Matrix
    bags: similarity.Bags

    def fit_scaling(self, training: pl.DataFrame) -> tuple[Scaling, Matrix]:
        """From `training`, some rows of `pairs`. Also gives the matrix of all pairs under that scaling."""
        idf = similarity.Idf.fit(self.bags, training)
        scores = similarity.similarity_scores(self.bags, self.pairs, idf)
        tops = similarity.bin_tops(scores.join(training, on="pair", how="semi"))
        return Scaling(idf, tops), self._with_similarity(scores, tops)

    def matrix(self, scaling: Scaling) -> Matrix:
        return self._with_similarity(similarity.similarity_scores(self.bags, self.pairs, scaling.idf), scaling.tops)

    def _with_similarity(self, scores: pl.DataFrame, tops: dict[str, float]) -> Matrix:
        return self.unfitted.beside(Matrix.of(similarity.binned_similarity(scores, tops), len(self.pairs)))


def build_features(
    pairs: pl.DataFrame,
    announcement_sentences: pl.LazyFrame,
    story_sentences: pl.LazyFrame,
    zone: str,
    families: Collection[str],
) -> PaperFeatures:
    """For those rows of the table `pairs` that lie within the cut-off. Similarity is always among the families."""
    numbered = (
        pairs.filter(IS_WITHIN_CUT_OFF)
        .sort(PAIR)
        .select(
            *PAIR,
            *("released_at", "published_at", "lag_seconds"),
            announcement=pl.col("announcement_id").rank("dense"),
            story=pl.col("story_id").rank("dense") + pl.len(),  # no story has an announcement's number
        )
        .with_row_index("pair")
    )
    vocabulary = pl.Categorical(pl.Categories.random())
    stories = analyse(_sentences_of(numbered, "story", story_sentences), vocabulary)
    story_bags = similarity.bags_of(stories)
    sentences = _sentences_of(numbered, "announcement", announcement_sentences)

    features, terms, shared = [], [story_bags], []
    for batch in _batches(numbered, sentences):
        announcements = analyse(sentences.filter(pl.col("document").is_in(batch["announcement"].implode())), vocabulary)
        features += _unfitted(batch, announcements, stories, zone, families)
        terms.append(similarity.bags_of(announcements))
        shared.append(similarity.shared_terms(batch, terms[-1], story_bags))
    bags = similarity.Bags(pl.concat(terms), pl.concat(shared))
    return PaperFeatures(numbered, Matrix.of(pl.concat(features), len(numbered)), bags)


def _sentences_of(pairs: pl.DataFrame, side: str, sentences: pl.LazyFrame) -> pl.DataFrame:
    documents = pairs.select(document_id=f"{side}_id", document=side).unique()
    return (
        sentences.filter(pl.col("document_id").is_in(documents["document_id"].implode()))
        .join(documents.lazy(), on="document_id")
        .select("document", "sentence", "part", "text")
        .sort("document", "sentence")
        .collect()
    )


def _batches(pairs: pl.DataFrame, sentences: pl.DataFrame) -> list[pl.DataFrame]:
    """Each announcement's pairs stay together. There is always one batch, so that every frame has its columns."""
    sizes = sentences.group_by(announcement="document").agg(size=pl.col("text").str.len_bytes().cast(pl.Int64).sum())
    sized = pairs.join(sizes, on="announcement", how="left", maintain_order="left")
    batch = (pl.col("size").fill_null(0) * pl.col("announcement").is_first_distinct()).cum_sum() // BATCH_BYTES
    return sized.with_columns(batch=batch).partition_by("batch") or [pairs]


def _unfitted(
    pairs: pl.DataFrame, announcements: Documents, stories: Documents, zone: str, families: Collection[str]
) -> list[pl.DataFrame]:
    plans = dict(ngram_sets(pairs, announcements, stories))
    plans |= {
        "sentences": sentence_matches(pairs, announcements.text, stories.text),
        "sequences": common_sequences(pairs, announcements.text, stories.text),
        "number_precision": number_precision(plans["shared_text_1g"]),
        "time_lag": time_lag(pairs),
        "time_of_day": time_of_day(pairs, zone),
    }
    return pl.collect_all(
        plan.with_columns(family=pl.lit(name, FAMILY)) for name, plan in plans.items() if name in families
    )
