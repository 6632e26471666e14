"""Figures for one system on one task. Each function takes the rows that `outcomes` gives."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from infoflow.features.pair import PAIR
from infoflow.models.folds import MIN_COMPANIES

RESAMPLES = 1000
SHUFFLES = 9999
CALIBRATION_BINS = 10
SEED = 0


@dataclass(frozen=True)
class Figures:
    """From 0 to 1, for the pairs labelled 1. `low` and `high` bound a 95% interval."""

    pairs: int
    positives: int
    precision: float
    precision_low: float
    precision_high: float
    recall: float
    recall_low: float
    recall_high: float
    f_score: float
    f_low: float
    f_high: float


def outcomes(labelled: pl.DataFrame, scored: pl.DataFrame, task: str) -> pl.DataFrame:
    """The pairs that are labelled for `task` and scored: their ids, `company`, `truth`, `guess` and `chance`.

    `labelled` has `tickers` and `is_TASK`; `scored` has `is_TASK` and `p_TASK`.
    """
    truth = labelled.select(*PAIR, company=pl.col("tickers").list.first(), truth=f"is_{task}").drop_nulls("truth")
    return truth.join(scored.select(*PAIR, guess=f"is_{task}", chance=f"p_{task}"), on=PAIR).sort(PAIR)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.maximum(whole, 1)


def figures(rows: pl.DataFrame) -> Figures:
    return mean_figures([rows])


def mean_figures(judges: list[pl.DataFrame]) -> Figures:
    """The mean over several judges of the same pairs, such as annotators.

    Pairs of one company are alike, so the bootstrap draws whole companies; where they are few, announcements.
    """
    pairs = pl.concat(judges).unique(PAIR)
    unit = "company" if pairs["company"].n_unique() >= MIN_COMPANIES else "announcement_id"
    units = pairs.select(unit).unique().sort(unit)
    drawn = np.random.default_rng(SEED).multinomial(len(units), np.full(len(units), 1 / len(units)), RESAMPLES)
    draws = np.vstack([np.ones(len(units)), drawn])  # the first is the sample itself

    def totals(rows: pl.DataFrame) -> np.ndarray:
        by_unit = rows.group_by(unit).agg(pl.sum("guess", "truth"), right=(pl.col("truth") & pl.col("guess")).sum())
        return draws @ units.join(by_unit, on=unit, how="left").sort(unit).drop(unit).fill_null(0).to_numpy()

    def with_interval(part: np.ndarray, whole: np.ndarray) -> list[float]:
        defined = (whole > 0).sum(axis=1)  # a draw with nothing to find says nothing about recall
        means = _share(_share(part, whole).sum(axis=1), defined)
        bounds = np.quantile(means[defined > 0], [0.025, 0.975]).tolist() if defined.any() else [0.0, 0.0]
        return [float(means[0]), *bounds]

    guessed, positives, right = np.stack([totals(rows) for rows in judges]).T
    scores = with_interval(right, guessed) + with_interval(right, positives)
    return Figures(len(pairs), int(pairs["truth"].sum()), *scores, *with_interval(2 * right, guessed + positives))


def f_score(rows: pl.DataFrame) -> float:
    truth, guess = pl.col("truth"), pl.col("guess")
    return rows.select(2 * (truth & guess).sum() / (truth.sum() + guess.sum()).clip(1)).item()


def randomisation_p(rows: pl.DataFrame, rival: pl.DataFrame) -> float:
    """Approximate randomisation: how often swapping two systems' answers at random parts their F-scores as far.

    Only the pairs on which they differ matter, so a shuffle is two binomial draws.
    """
    truth, ours, theirs = (column.to_numpy() for column in (rows["truth"], rows["guess"], rival["guess"]))
    agreed, disputed = ours & theirs, ours ^ theirs
    true_disputes, false_disputes = (disputed & truth).sum(), (disputed & ~truth).sum()

    def f_with(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        return _share(2 * ((agreed & truth).sum() + right), truth.sum() + agreed.sum() + right + wrong)

    def gap(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        return np.abs(f_with(right, wrong) - f_with(true_disputes - right, false_disputes - wrong))

    random = np.random.default_rng(SEED)
    shuffled = gap(random.binomial(true_disputes, 0.5, SHUFFLES), random.binomial(false_disputes, 0.5, SHUFFLES))
    observed = gap((disputed & ours & truth).sum(), (disputed & ours & ~truth).sum())
    return (int((shuffled >= observed - 1e-12).sum()) + 1) / (SHUFFLES + 1)


def calibration_curve(rows: pl.DataFrame) -> pl.DataFrame:
    """For each tenth of the probability's range: `pairs`, their mean `chance`, and the share `observed` to be 1."""
    tenth = (pl.col("chance") * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1).alias("bin")
    curve = rows.group_by(tenth).agg(pairs=pl.len(), chance=pl.mean("chance"), observed=pl.mean("truth"))
    return curve.sort("bin").drop("bin")


def calibration_error(rows: pl.DataFrame) -> float:
    """Expected calibration error: the mean gap, by pairs, between the calibration curve and the diagonal."""
    gaps = pl.col("pairs") * (pl.col("chance") - pl.col("observed")).abs()
    return calibration_curve(rows).select(gaps.sum() / pl.sum("pairs")).item()


def precision_recall_curve(rows: pl.DataFrame) -> pl.DataFrame:
    """`threshold, precision, recall, f_score` at each probability that was given, from the highest down."""
    right, guessed, positives = pl.col("right").cum_sum(), pl.col("guessed").cum_sum(), pl.sum("right").clip(1)
    return (
        rows.group_by(threshold="chance")
        .agg(right=pl.sum("truth"), guessed=pl.len())
        .sort("threshold", descending=True)
        .select(
            "threshold", precision=right / guessed, recall=right / positives, f_score=2 * right / (guessed + positives)
        )
    )
