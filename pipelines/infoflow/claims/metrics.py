"""The task's measures."""

import numpy as np
import polars as pl


def f1_scores(truth: pl.Series, predicted: pl.Series) -> dict[str, float]:
    """In percent. The macro mean is over every class that is true or predicted, as in scikit-learn."""
    true, given = truth.to_numpy(), predicted.to_numpy()
    by_class = [
        2 * np.sum((true == name) & (given == name)) / (np.sum(true == name) + np.sum(given == name))
        for name in sorted({*true, *given})
    ]
    return {"micro_f1": 100 * float(np.mean(true == given)), "macro_f1": 100 * float(np.mean(by_class))}


def measure(labelled: pl.DataFrame, predicted: pl.DataFrame, threshold: float) -> dict[str, dict[str, float]]:
    return {
        "claim": f1_scores(labelled["claim"], predicted["p_claim"] >= threshold),
        "category": f1_scores(labelled["category"], predicted["category"]),
    }
