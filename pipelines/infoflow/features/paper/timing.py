"""Where a pair stands in the news cycle."""

from itertools import pairwise

import polars as pl

CUT_OFF_SECONDS = 86_400
_DOUBLING_MINUTES = (5, 15, 30, 60, 120, 240, 480, 960, CUT_OFF_SECONDS // 60)
LAG_EDGES_MINUTES = (*(-edge for edge in reversed(_DOUBLING_MINUTES)), 0, *_DOUBLING_MINUTES)

IS_WITHIN_CUT_OFF = pl.col("lag_seconds").is_between(-CUT_OFF_SECONDS, CUT_OFF_SECONDS, closed="left")


def time_lag(pairs: pl.DataFrame) -> pl.LazyFrame:
    bins = (
        pl.when(pl.col("lag_seconds") < 60 * end).then(pl.lit(f"[{start}, {end})"))
        for start, end in pairwise(LAG_EDGES_MINUTES)
    )
    return pairs.lazy().select("pair", value=pl.coalesce(bins))


def time_of_day(pairs: pl.DataFrame, zone: str) -> pl.LazyFrame:
    def clock(side: str, instant: str) -> pl.LazyFrame:
        local = pl.col(instant).dt.convert_time_zone(zone).dt.replace_time_zone(None)
        return pairs.lazy().select("pair", value=local.dt.round("30m").dt.to_string(f"{side} %H:%M"))

    return pl.concat([clock("announcement", "released_at"), clock("story", "published_at")])
