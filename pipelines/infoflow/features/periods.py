"""Whether a story and an announcement speak of the same reporting period. One quarter's words fit any other's."""

import polars as pl

from infoflow.features.sides import Side

_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}
_QUARTERS = {
    spelling: f"q{digit}"
    for digit, word in _ORDINALS.items()
    for spelling in (f"q{digit}", f"{digit}q", f"{word} quarter", f"{word}-quarter")
}
_YEARS = {str(year): str(year) for year in range(1990, 2061)}
PERIODS = _QUARTERS | _YEARS
MENTION_HALF_LIFE = 8  # a document names its own period first, and others later for comparison


def _mentions(side: Side) -> pl.LazyFrame:
    period = pl.col("text").str.extract_many(list(PERIODS), ascii_case_insensitive=True)
    return (
        side.sentences.lazy()
        .select("doc", period=period)
        .explode("period")
        .drop_nulls()
        .with_columns(pl.col("period").str.to_lowercase().replace_strict(PERIODS))
        .with_columns(
            kind=pl.when(pl.col("period").str.starts_with("q")).then(pl.lit("quarter")).otherwise(pl.lit("year"))
        )
    )


def period_agreement(pairs: pl.DataFrame, stories: Side, announcements: Side) -> pl.LazyFrame:
    """`same_quarter` and `same_year`, from -1 to 1, for the first that the story names."""
    ours = _mentions(stories).group_by("kind", story="doc").agg(wanted=pl.first("period"))
    theirs = (
        _mentions(announcements)
        .with_columns(weight=1 / (MENTION_HALF_LIFE + pl.int_range(pl.len()).over("doc", "kind")))
        .group_by("kind", "period", announcement="doc")
        .agg(pl.sum("weight"))
    )
    weight, kind = pl.col("weight"), pl.col("kind")
    is_wanted = pl.col("period") == pl.col("wanted")
    agreement = ((weight * is_wanted).sum() - (weight * ~is_wanted).max()) / (weight.max() + 1 / MENTION_HALF_LIFE)
    return (
        pairs.lazy()
        .join(ours, on="story")
        .join(theirs, on=["announcement", "kind"])
        .group_by("pair", "kind")
        .agg(agreement=agreement)
        .group_by("pair")
        .agg(pl.col("agreement").filter(kind == name).first().alias(f"same_{name}") for name in ("quarter", "year"))
    )
