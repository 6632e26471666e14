"""FIRST is decided jointly: a story is first with what no earlier linked story of the announcement carried."""

import polars as pl

from infoflow.features.pair import PAIR

BRIEF_STORY_LENGTH = 4.0  # the feature `story_length` of two or three alerts


def _none_before(chance: pl.Expr, *group: str) -> pl.Expr:
    """The probability that none of the group's earlier rows holds. Rows of the same second are not earlier."""
    log_not = (1 - chance).clip(1e-6).log()
    so_far = (log_not.cum_sum() - log_not).over(group)
    return so_far.max().over(*group, "lag_seconds").exp()


def with_order_inputs(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds FIRST's inputs to pairs that have `p_link`, and that include all of their announcements' candidates."""
    link = pl.col("p_link")
    # Many unlikely candidates must not add up to one earlier report.
    pairs = pairs.sort("announcement_id", "lag_seconds", "story_id").with_columns(
        sure=link**2 / (link**2 + (1 - link) ** 2)
    )
    further = (
        pairs.select(*PAIR, "lag_seconds", "sure", "carried")
        .explode("carried")
        .drop_nulls("carried")
        .with_columns(is_new=_none_before(pl.col("sure"), "announcement_id", "carried"))
        .group_by(PAIR)
        .agg(further_facts=pl.sum("is_new") / (pl.len() + 2))
    )
    no_earlier = _none_before(pl.col("sure"), "announcement_id")
    no_full_story = _none_before(pl.col("sure") * (pl.col("story_length") > BRIEF_STORY_LENGTH), "announcement_id")
    return (
        pairs.with_columns(no_earlier_story=no_earlier, no_full_story=no_full_story)
        .join(further, on=PAIR, how="left")
        .with_columns(pl.col("further_facts").fill_null(0).round(4))
        .with_columns(
            after_alerts_only=(pl.col("no_full_story") - pl.col("no_earlier_story")) * pl.col("further_facts")
        )
        .sort(PAIR)
    )
