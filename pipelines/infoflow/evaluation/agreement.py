"""Cohen's kappa between annotators.

`labels` has one row for each annotator's judgement of a pair, as in the table `labels`: the pair's ids, `annotator`,
`is_TASK` for each task, and `is_excluded`.
"""

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.models.estimator import TASKS

ACCEPTABLE_KAPPA = 0.67  # the threshold that the paper takes from Carletta
TASK = pl.Enum(TASKS)


def judgements(labels: pl.DataFrame) -> pl.DataFrame:
    """One row for each task that an annotator judged on a pair, with the answer in `says`."""
    implied = pl.when(pl.any_horizontal(f"is_{task}" for task in TASKS[1:])).then(True).otherwise("is_link")
    return (
        labels.with_columns(is_link=implied)
        .rename({f"is_{task}": task for task in TASKS})
        .unpivot(list(TASKS), index=[*PAIR, "annotator", "is_excluded"], variable_name="task", value_name="says")
        .drop_nulls("says")
        .cast({"task": TASK})
    )


def _both_ways(labels: pl.DataFrame) -> pl.DataFrame:
    judged = judgements(labels)
    others = judged.rename({"annotator": "other_annotator", "says": "other_says", "is_excluded": "other_is_excluded"})
    ours, theirs = pl.col("says").mean(), pl.col("other_says").mean()
    observed = (pl.col("says") == pl.col("other_says")).mean()
    by_chance = ours * theirs + (1 - ours) * (1 - theirs)
    return (
        judged.join(others, on=[*PAIR, "task"])
        .filter(pl.col("annotator") != pl.col("other_annotator"))
        .group_by("task", "annotator", "other_annotator")
        .agg(
            pl.first("is_excluded", "other_is_excluded"),
            pairs=pl.len(),
            agreement=observed,
            kappa=pl.when(by_chance < 1).then((observed - by_chance) / (1 - by_chance)),
        )
        .sort("task", "annotator", "other_annotator")
    )


def pairwise_kappa(labels: pl.DataFrame) -> pl.DataFrame:
    """`task, annotator, other_annotator, is_excluded, pairs, agreement, kappa`, on the pairs that both judged.

    Kappa is null where both always gave the one same answer. `is_excluded` says that either of the two is.
    """
    return (
        _both_ways(labels)
        .filter(pl.col("annotator") < pl.col("other_annotator"))
        .with_columns(pl.col("is_excluded") | pl.col("other_is_excluded"))
        .drop("other_is_excluded")
    )


def annotator_kappa(labels: pl.DataFrame) -> pl.DataFrame:
    """`task, annotator, is_excluded, others, pairs, kappa`: each one's mean kappa with those who are not excluded.

    `pairs` is the most that the annotator shares with any one of them.
    """
    return (
        _both_ways(labels)
        .filter(~pl.col("other_is_excluded"))
        .group_by("task", "annotator", maintain_order=True)
        .agg(pl.first("is_excluded"), others=pl.len(), pairs=pl.max("pairs"), kappa=pl.mean("kappa"))
    )


def mean_kappa(labels: pl.DataFrame) -> pl.DataFrame:
    """`task, annotators, kappa`: the paper's Table 4, the mean over every two annotators who are not excluded."""
    return (
        _both_ways(labels.filter(~pl.col("is_excluded")))
        .group_by("task", maintain_order=True)
        .agg(annotators=pl.n_unique("annotator"), kappa=pl.mean("kappa"))
    )
