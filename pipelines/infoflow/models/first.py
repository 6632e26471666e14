"""FIRST is decided jointly: a story is first with what no earlier linked story of the announcement carried."""

import polars as pl

from infoflow.features.pair import PAIR

BRIEF_STORY_LENGTH = 4.0  # the feature `story_length` of two or three alerts


def _with_none_before(rows: pl.DataFrame, name: str, chance: pl.Expr, *group: str) -> pl.DataFrame:
    """The probability that none of the group's earlier rows holds. Rows of the same second are not earlier."""
    log_not = (1 - chance).clip(1e-6).log()
    so_far = rows.with_columns((log_not.cum_sum() - log_not).over(group).alias(name))
    return so_far.with_columns(pl.max(name).over(*group, "lag_seconds").exp())


def with_order_inputs(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds FIRST's inputs to pairs that have `p_link`, and that include all of their announcements' candidates."""
    link = pl.col("p_link")
    # Many unlikely candidates must not add up to one earlier report.
    pairs = pairs.sort("announcement_id", "lag_seconds", "story_id").with_columns(
        sure=link**2 / (link**2 + (1 - link) ** 2)
    )
    sure, is_full = pl.col("sure"), pl.col("story_length") > BRIEF_STORY_LENGTH
    carried = pairs.select(*PAIR, "lag_seconds", "sure", "carried").explode("carried").drop_nulls("carried")
    carried = _with_none_before(carried, "is_new", sure, "announcement_id", "carried")
    further = carried.group_by(PAIR).agg(further_facts=pl.sum("is_new") / (pl.len() + 2))
    pairs = _with_none_before(pairs, "no_earlier_story", sure, "announcement_id")
    pairs = _with_none_before(pairs, "no_full_story", sure * is_full, "announcement_id")
    only_brief = pl.col("no_full_story") - pl.col("no_earlier_story")
    return (
        pairs.join(further, on=PAIR, how="left")
        .with_columns(pl.col("further_facts").fill_null(0).round(4))
        .with_columns(after_alerts_only=only_brief * pl.col("further_facts"))
        .sort(PAIR)
    )
