"""Turns the sentences of one source into the words and n-grams that every family reads, once for each document."""

from dataclasses import dataclass

import polars as pl

from infoflow.text.tokens import STOPWORDS, WORD, words_and_marks


@dataclass(frozen=True)
class Field:
    """The titles, or the texts, of some documents."""

    words: pl.DataFrame  # document, sentence, term: in order, with stopwords and without punctuation
    unigrams: pl.DataFrame  # document, term, count
    bigrams: pl.DataFrame  # document, term, following


@dataclass(frozen=True)
class Documents:
    title: Field
    text: Field


def terms_like(terms: pl.Series, pattern: str) -> pl.Expr:
    """Whether `term`, one of `terms`, matches. The pattern is tried once for each distinct term."""
    distinct = terms.unique()
    return pl.col("term").is_in(distinct.filter(distinct.cast(pl.String).str.contains(pattern)).implode())


def analyse(sentences: pl.DataFrame, vocabulary: pl.Categorical) -> Documents:
    """`sentences` has `document, sentence, part, text`, in order. Terms compare as integers within one vocabulary."""
    is_title = pl.col("part") == "title"
    stands_for_title = (pl.col("part") == "alerts") & (pl.col("sentence") == 0)
    return Documents(
        title=_field(sentences.filter(is_title | stands_for_title), vocabulary),
        text=_field(sentences.filter(~is_title), vocabulary),
    )


def _field(sentences: pl.DataFrame, vocabulary: pl.Categorical) -> Field:
    term = pl.col("term")
    tokens = (
        sentences.lazy()
        .select("document", sentence=pl.int_range(pl.len(), dtype=pl.UInt32), term=words_and_marks(pl.col("text")))
        .explode("term")
        .drop_nulls("term")
        .with_columns(term.cast(vocabulary))
        .collect()
    )
    is_word = terms_like(tokens["term"], WORD)
    is_stopword = term.is_in(pl.Series(STOPWORDS, dtype=vocabulary).implode())
    marked = tokens.lazy().with_columns(is_word=is_word).with_columns(is_content=pl.col("is_word") & ~is_stopword)
    starts_bigram = (
        pl.col("is_content") & pl.col("is_content").shift(-1) & (pl.col("sentence") == pl.col("sentence").shift(-1))
    )
    return Field(
        *pl.collect_all(
            [
                marked.filter("is_word").select("document", "sentence", "term"),
                marked.filter("is_content").group_by("document", "term").agg(count=pl.len()),
                marked.select("document", "term", following=pl.when(starts_bigram).then(term.shift(-1)))
                .drop_nulls("following")
                .unique(),
            ]
        )
    )


def of_each_pair(pairs: pl.DataFrame, side: str, rows: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """The rows of each pair's `announcement` or `story`."""
    numbers = pairs.lazy().select("pair", "announcement", "story")
    return numbers.join(rows.lazy(), left_on=side, right_on="document")
