"""Measures how much of each story sentence the announcement holds, and in which of its sentences."""

import polars as pl

from infoflow.features.sides import Side

OPENING_CHARS = 2500  # news is mostly drawn from an announcement's first page
OCCURRENCES = 8  # of one word in one announcement, that a sentence can be aligned by

PRIOR_WEIGHT = 2.0  # keeps a sentence of two words from being a perfect match


def _phrases(terms: pl.DataFrame) -> pl.LazyFrame:
    """Neighbouring terms, as one term."""
    return (
        terms.lazy()
        .with_columns(
            term=pl.col("term") ^ (pl.col("term").shift(-1) // 3),
            weight=pl.min_horizontal("weight", pl.col("weight").shift(-1)),
            follows=pl.col("row") == pl.col("row").shift(-1),
        )
        .filter("follows")
    )


def _sum(expression: pl.Expr) -> pl.Expr:
    """Rounded, since the order in which floats are added varies between runs."""
    return expression.cast(pl.Float64).sum().round(3)


def support_of_sentences(rows: pl.DataFrame, stories: Side, announcements: Side, matches: pl.DataFrame) -> pl.DataFrame:
    """For each pair and story sentence in scope: its weight, how much is found, and the closest sentence."""
    scope = rows.lazy().filter("in_scope").select("pair", "announcement", "row")
    place = announcements.sentences.select(
        "credit",
        in_opening=pl.col("offset_start") < OPENING_CHARS,
        in_title=pl.col("part") == "title",
    )
    theirs = announcements.terms.hstack(place[announcements.terms["row"]])
    held = (
        theirs.lazy()
        .group_by("term", announcement="doc")
        .agg(pl.max("credit", "in_opening", "in_title"), their_row=pl.col("row").head(OCCURRENCES))
    )
    ours = stories.terms.lazy().group_by("row", "term").agg(pl.max("weight", "is_name"))
    looked_up = scope.join(ours, on="row").join(held, on=["announcement", "term"], how="left").collect()

    weight, credit = pl.col("weight"), pl.col("weight") * pl.col("credit")
    words = (
        looked_up.lazy()
        .group_by("pair", "row")
        .agg(
            words=_sum(weight),
            words_found=_sum(credit),
            new_names=_sum(weight * pl.col("is_name") * pl.col("credit").is_null()),
            words_in_opening=_sum(credit * pl.col("in_opening")),
            words_in_title=_sum(weight * pl.col("in_title")),
        )
    )
    held_phrases = _phrases(theirs).group_by("term", announcement="doc").agg(pl.max("credit"))
    phrases = (
        scope.join(_phrases(stories.terms), on="row")
        .join(held_phrases, on=["announcement", "term"], how="left")
        .group_by("pair", "row")
        .agg(phrases=_sum(weight), phrases_found=_sum(credit))
    )
    by_word = looked_up.lazy().drop_nulls("credit").select("pair", "row", pl.col("their_row").list.unique(), "weight")
    closest = (
        pl.concat([by_word.explode("their_row"), matches.lazy().select("pair", "row", "their_row", "weight")])
        .group_by("pair", "row", "their_row")
        .agg(aligned=_sum(weight))
        .group_by("pair", "row")
        .agg(pl.col("their_row").filter(pl.col("aligned") == pl.max("aligned")).min(), pl.max("aligned"))
    )
    for part in (words, phrases, closest):
        scope = scope.join(part, on=["pair", "row"], how="left")
    return scope.drop("announcement").collect()


def share(found: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return found / (whole + PRIOR_WEIGHT)
