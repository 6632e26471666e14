"""What a pair's timing says, and whether another announcement of the company explains the story better."""

import polars as pl

from infoflow.features.pair import PAIR

SAME_MINUTE_SECONDS = 60  # release times are often whole minutes, so the order within one is unknown
UNRELEASED_HANDICAP = 0.7  # an announcement still to come must fit far better to take a story from one that is out


def _timing() -> dict[str, pl.Expr]:
    lag = pl.col("lag_seconds")
    hours = lag.abs() / 3600
    before = lag < -SAME_MINUTE_SECONDS
    return {
        "before_release": before,
        "hours_before": hours.log1p() * before,
        "hours_after": hours.log1p() * ~before,
        "within_minutes": (1 - hours * 2).clip(0, 1) * ~before,
    }


def _best_of_others(value: pl.Expr, *group: str) -> pl.Expr:
    """The greatest value among the group's other rows, or null if there are none."""
    best = value.max().over(group)
    is_best = value.rank("ordinal", descending=True).over(group) == 1
    return pl.when(is_best).then(pl.when(~is_best).then(value).max().over(group)).otherwise(best)


def _fit() -> pl.Expr:
    """How well the announcement's text explains the story, for ranking rivals."""
    period = 0.4 * pl.col("same_quarter") + 0.2 * pl.col("same_year")
    words = pl.col("words_found") + pl.col("lead_in_opening") / 2 + pl.col("phrases_found")
    return (
        words + pl.col("best_passage") + 1.5 * pl.col("figures_found") + pl.col("shared_figures") / 5 + period
    ).cast(pl.Float64)


_RIVALRY = [
    "has_better_rival",
    "rival_fits_better",
    "fits_best",
    "later_announcement",
    "own_figures",
    "rival_figures",
    "story_fits_better",
]
CONTEXT = [*_timing(), *_RIVALRY]


def with_context(pairs: pl.LazyFrame, evidence: pl.LazyFrame, matches: pl.LazyFrame) -> pl.DataFrame:
    """`evidence` and `matches` must cover every candidate of the stories in `pairs`."""
    company = ("story_id", "company")
    near = evidence.join(pairs, on="story_id", how="semi").with_columns(
        company=pl.col("tickers").list.first(), fit=_fit()
    )
    lag = pl.col("lag_seconds")
    as_rival = pl.col("fit") - UNRELEASED_HANDICAP * (lag < -SAME_MINUTE_SECONDS)
    latest = pl.when(lag >= -SAME_MINUTE_SECONDS).then(lag).min().over(company)
    near = near.with_columns(rival=_best_of_others(as_rival, *company), later_announcement=(lag - latest > 600))

    weight = pl.col("weight").cast(pl.Float64)
    figure = (*company, "story_sentence", "story_start")
    found = matches.join(near.select(*PAIR, "company"), on=PAIR).with_columns(
        holders=pl.len().over(figure), least=weight.min().over(figure)
    )
    by_pair = found.group_by(PAIR).agg(own=(weight * (pl.col("holders") == 1)).sum(), held=pl.sum("least"))
    by_story = found.unique(figure).group_by(company).agg(held_by_any=pl.sum("least"))
    lead = (as_rival - pl.col("rival")).fill_null(0)
    return (
        near.join(pairs, on=PAIR, how="semi")
        .join(by_pair, on=PAIR, how="left")
        .join(by_story, on=company, how="left")
        .with_columns(
            **_timing(),
            has_better_rival=(-5 * lead).clip(0, 1),
            rival_fits_better=(-lead).clip(0, 1.5),
            fits_best=lead.clip(0, 1),
            own_figures=pl.col("own").log1p(),
            rival_figures=(pl.col("held_by_any") - pl.col("held").fill_null(0)).clip(0).log1p(),
            story_fits_better=(pl.max("fit").over("announcement_id") - pl.col("fit")).clip(0, 1.5),
        )
        .with_columns(pl.col(CONTEXT).cast(pl.Float64).fill_null(0).round(4))
        .sort(PAIR)
        .collect()
    )
