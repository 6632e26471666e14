"""Decides, task by task, whether newly trained weights replace the current ones."""

from typing import Any

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.models.estimator import MIN_LABELS_OF_EACH_CLASS, TASKS, Estimator, is_trainable
from infoflow.models.folds import out_of_fold, with_folds
from infoflow.models.registry import TaskDecision

FOLDS = 5
FLAGS = [f"is_{task}" for task in TASKS]


def _figures(scored: pl.DataFrame, truth: pl.DataFrame, task: str) -> tuple[float, float]:
    """F and log loss."""
    rows = truth.select(*PAIR, truth=f"is_{task}").drop_nulls().join(scored, on=PAIR)
    actual, guess, chance = pl.col("truth"), pl.col(f"is_{task}"), pl.col(f"p_{task}").clip(1e-4, 1 - 1e-4)
    f_score = 2 * (actual & guess).sum() / (actual.sum() + guess.sum())
    log_loss = -pl.when(actual).then(chance).otherwise(1 - chance).log().mean()
    return rows.select(f_score=f_score.round(4), log_loss=log_loss.round(4)).row(0)


def choose_labels(
    recipe: type[Estimator], prepared: Any, labelled: pl.DataFrame, current: pl.DataFrame, against_starter: bool
) -> tuple[pl.DataFrame, list[TaskDecision]]:
    """The labels that the next model is fitted on, and why.

    A model is its recipe and its labels. So the current model is judged fairly by fitting it again in each fold
    from `current`, its own labels; and the starter is the model with none.
    """
    new = labelled.select(*PAIR, *FLAGS)
    contenders = {
        "candidate": new,
        "current": new.select(PAIR).join(current, on=PAIR, how="left", maintain_order="left"),
        "starter": new.select(*PAIR, *(pl.lit(None, pl.Boolean).alias(flag) for flag in FLAGS)),
    }
    folds = with_folds(labelled, FOLDS)
    sampled = labelled.filter(pl.col("purpose") == "sample")
    scored: dict[str, pl.DataFrame] = {}
    chosen, decisions = [], []
    for task, flag in zip(TASKS, FLAGS, strict=True):
        counts: dict[str, Any] = {"task": task, "labelled_pairs": new[flag].count(), "positives": new[flag].sum()}
        if not recipe.learns(prepared, new, task):
            reason = f"too few labels: it takes {MIN_LABELS_OF_EACH_CLASS} of each class"
            decisions.append(TaskDecision(scored_by="starter", decision=reason, **counts))
            chosen.append(contenders["starter"][flag])
            continue
        rivals = ["current"] * is_trainable(contenders["current"][flag]) + ["starter"] * against_starter
        # The queue offers the hardest pairs, so its labels give no figures. They decide only if nothing else can.
        is_fair = is_trainable(sampled[flag])
        figures = {}
        for name in ("candidate", *rivals):
            if name not in scored:
                scored[name] = out_of_fold(recipe, prepared, contenders[name], folds)
            figures[name] = _figures(scored[name], sampled if is_fair else labelled, task)
        winner = _first_no_worse(figures)
        shown: dict[str, Any] = {
            f"{name}_{kind}": each
            for name, pair in figures.items()
            for kind, each in zip(("f", "log_loss"), pair, strict=True)
        }
        shown["f_score"] = figures[winner][0]
        decisions.append(
            TaskDecision(
                scored_by="starter" if winner == "starter" else "trained",
                decision="promoted: no worse out of fold"
                if winner == "candidate"
                else f"not promoted: the {winner} model did better out of fold",
                **counts,
                **(shown if is_fair else {}),
            )
        )
        chosen.append(contenders[winner][flag])
    return new.select(PAIR).with_columns(chosen), decisions


def _first_no_worse(figures: dict[str, tuple[float, float]]) -> str:
    """The newest contender that is no worse, in both figures, than the best of the older ones."""
    *newer, winner = figures
    for name in reversed(newer):
        if figures[name][0] >= figures[winner][0] and figures[name][1] <= figures[winner][1]:
            winner = name
    return winner
