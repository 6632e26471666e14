"""Runs of three or more words, stopwords included, that the story has in common with the announcement."""

import polars as pl

from infoflow.features.paper.documents import Field, of_each_pair

LENGTH_BINS = (3, 4, 5, 6, 8, 10, 15, 20)  # each bin is named by its lower edge
COUNT_BINS = (1, 2, 3, 5, 10)
SHORTEST, LONGEST = LENGTH_BINS[0], LENGTH_BINS[-1]

_MIXER = pl.lit(0x9E3779B97F4A7C15, pl.UInt64)


def _with(number: pl.Expr) -> pl.Expr:
    """A run's `key` is a rolling hash, so a longer run costs one step."""
    return (pl.col("key") * _MIXER + number).alias("key")


def _starts(text: Field) -> tuple[pl.DataFrame, pl.Series]:
    """The shortest run at each position, and the word after each position, which is null where a document ends."""
    term, document = pl.col("term").to_physical(), pl.col("document")
    words = text.words.select(
        "document", key=term.cast(pl.UInt64), after=pl.when(document == document.shift(-1)).then(term.shift(-1))
    )
    runs = words.lazy().with_row_index("position")
    for ahead in range(SHORTEST - 1):
        runs = runs.with_columns(_with(pl.col("after").shift(-ahead)))
    return runs.drop("after").collect(), words["after"].rechunk()


def _longest_matches(pairs: pl.DataFrame, announcements: Field, stories: Field) -> pl.DataFrame:
    """For each story position, the longest run from there that the announcement has anywhere.

    Runs grow a word at a time on both sides, and those without a partner drop out. Matches are never listed one
    by one, so two texts that repeat one phrase cost no more than any others.
    """
    (announced, after_announced), (reported, after_reported) = _starts(announcements), _starts(stories)
    announced = announced.select("position", _with(pl.col("document")))
    reported = (
        of_each_pair(pairs, "story", reported).select("pair", "position", _with(pl.col("announcement"))).collect()
    )
    matches = []
    for length in range(SHORTEST, LONGEST + 1):
        announced = announced.filter(pl.col("key").is_in(reported["key"].implode()))
        reported = reported.filter(pl.col("key").is_in(announced["key"].implode()))
        matches.append(reported.select("pair", "position", length=pl.lit(length, pl.Int32)))
        last = pl.col("position") + length - 1
        announced = announced.with_columns(_with(pl.lit(after_announced).gather(last)))
        reported = reported.with_columns(_with(pl.lit(after_reported).gather(last)))
    return pl.concat(matches).group_by("pair", "position").agg(pl.max("length")).sort("pair", "position")


def _binned(name: str, edges: tuple[int, ...]) -> pl.Expr:
    return pl.max_horizontal(pl.when(pl.col(name) >= edge).then(edge) for edge in edges).alias(name)


def common_sequences(pairs: pl.DataFrame, announcements: Field, stories: Field) -> pl.LazyFrame:
    """The paper's `seq-LEN` and `seq-LEN-COUNT`."""
    before = pl.col("length").shift(1)
    adjoins = (pl.col("pair") == pl.col("pair").shift(1)) & (pl.col("position") == pl.col("position").shift(1) + 1)
    is_tail_of_a_run = (adjoins & ((before > pl.col("length")) | (before == LONGEST))).fill_null(False)
    counts = (
        _longest_matches(pairs, announcements, stories)
        .lazy()
        .filter(~is_tail_of_a_run)
        .group_by("pair", _binned("length", LENGTH_BINS))
        .agg(count=pl.len())
    )
    values = [pl.format("seq-{}", "length"), pl.format("seq-{}-{}", "length", _binned("count", COUNT_BINS))]
    return pl.concat(counts.select("pair", value=value) for value in values)
