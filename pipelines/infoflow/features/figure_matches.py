"""Finds each story figure in the announcement, by value and not by spelling."""

import polars as pl

from infoflow.features.sides import Side
from infoflow.text.figures import WIDEST_ROUNDING

BUCKETS_PER_E = 1 / (2.2 * WIDEST_ROUNDING)  # a figure's range of values then touches two buckets at most
_SPREAD = {"percent": 4.0, "money": 12.0, "number": 9.0}  # powers of e over which such figures lie
CANDIDATES = 12
STRONG_WEIGHT = 4.0  # a match this unlikely by chance may differ in unit
MIN_SUPPORT = 3.5  # of a match that is shown as evidence


def _bucket(value: pl.Expr) -> pl.Expr:
    return (value.log() * BUCKETS_PER_E).floor().cast(pl.Int32)


def _readings(announcements: Side) -> pl.LazyFrame:
    """Each figure as written, and again as its table's heading would scale it."""
    figures = announcements.figures.lazy()
    scaled = figures.drop_nulls("table_scale").with_columns(pl.col("value", "step") * pl.col("table_scale"))
    return pl.concat([figures, scaled]).select(
        announcement="doc",
        their_figure="figure",
        their_row="row",
        their_value="value",
        their_unit="unit",
        their_prose="is_prose",
        is_percent=pl.col("unit") == "percent",
        bucket=_bucket(pl.col("value")),
    )


def story_figures(rows: pl.DataFrame, stories: Side, announcements: Side) -> pl.DataFrame:
    """Each figure in scope for each pair, with `weight`: the surprise of finding it among that many figures."""
    crowd = announcements.figures.group_by("unit", announcement="doc").agg(crowd=pl.col("value").n_unique())
    figures = stories.figures.select("figure", "row", "value", "tolerance", "unit")
    width = 2 * pl.col("tolerance") / pl.col("value")
    expected = width * (pl.col("crowd").fill_null(0) + 3) / pl.col("unit").replace_strict(_SPREAD)
    # Round numbers, and small whole ones above all, are far commoner than an even spread would make them.
    is_small = (pl.col("unit") == "number") & (pl.col("value") <= 31) & (pl.col("value") % 1 == 0)
    weight = (1 + 1 / expected).log().clip(0, 7) * pl.when(is_small).then(0.4).otherwise(1.0)
    return (
        rows.filter("in_scope")
        .select("pair", "announcement", "row")
        .join(figures, on="row")
        .join(crowd, on=["announcement", "unit"], how="left")
        .with_columns(weight=weight.cast(pl.Float32), is_percent=pl.col("unit") == "percent")
        .drop("crowd")
    )


def match_figures(wanted: pl.DataFrame, stories: Side, announcements: Side) -> pl.DataFrame:
    """The best match of each story figure.

    One that chance could explain counts little, and is not shown, unless the words around it agree.
    """
    value, tolerance = pl.col("value"), pl.col("tolerance") * (1 + 1e-9)
    gap = (value - pl.col("their_value")).abs()
    # Money may stand in a table with no sign, but in prose a bare number is some other quantity.
    units_agree = (
        (pl.col("unit") == pl.col("their_unit")) | ~pl.col("their_prose") | (pl.col("weight") >= STRONG_WEIGHT)
    )
    candidates = (
        wanted.lazy()
        .with_columns(bucket=pl.int_ranges(_bucket(value - tolerance), _bucket(value + tolerance) + 1, dtype=pl.Int32))
        .explode("bucket")
        .join(_readings(announcements), on=["announcement", "is_percent", "bucket"])
        .filter(gap <= tolerance, units_agree)
        .with_columns(is_exact=gap <= value * 1e-9)
        .sort("pair", "figure", ~pl.col("is_exact"), "their_figure")
        .filter(pl.int_range(pl.len()).over("pair", "figure") < CANDIDATES)
        .collect()
    )
    shared = (
        candidates.lazy()
        .select("row", "their_row")
        .unique()
        .join(stories.terms.lazy().select("row", "term", "weight").unique(["row", "term"]), on="row")
        .join(announcements.terms.lazy().select("term", their_row="row"), on=["their_row", "term"], how="semi")
        .group_by("row", "their_row")
        .agg(context=pl.col("weight").cast(pl.Float64).sum().round(3))
    )
    context, weight, in_prose = pl.col("context").fill_null(0), pl.col("weight"), pl.col("their_prose")
    support = context.clip(0, 6) / 2 + pl.col("is_exact") + in_prose.cast(pl.Float32) - 1
    # The chance that this is the same figure and not a coincidence.
    credit = 1 / (1 + (MIN_SUPPORT - 1.5 - weight - pl.col("support")).exp())
    return (
        candidates.lazy()
        .join(shared, on=["row", "their_row"], how="left")
        .with_columns(support=support)
        .sort("pair", "figure", -pl.col("support"), "their_figure")
        .unique(["pair", "figure"], keep="first", maintain_order=True)
        .with_columns(credit=credit, is_shown=weight + pl.col("support") >= MIN_SUPPORT)
        .with_columns(weight=(weight * pl.col("credit")).cast(pl.Float32))
        .collect()
    )
