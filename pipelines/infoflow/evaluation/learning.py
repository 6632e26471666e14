"""How the default model's cross-validated F grows with the number of labels."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from infoflow.evaluation.experiments import Experiment
from infoflow.evaluation.metrics import SEED, figures, outcomes
from infoflow.features.pair import PAIR
from infoflow.models.evidence import EvidenceModel
from infoflow.models.folds import out_of_fold
from infoflow.models.paper import FLAGS

SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000)


def learning_curve(
    experiment: Experiment, prepared: Any, scored: dict[str, pl.DataFrame], report: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """Labels are added in one seeded random order, and every point is judged on the same pairs."""
    labels = experiment.training.select(*PAIR, *FLAGS).sort(PAIR)
    shuffled = labels[np.random.default_rng(SEED).permutation(len(labels))]
    points = {0: scored["starter"]}
    for size in SIZES:
        if size < len(labels):
            report(f"evaluate: learning curve, {size} labels")
            points[size] = out_of_fold(EvidenceModel, prepared, shuffled.head(size), experiment.tested)
    points[len(labels)] = scored["default"]
    for task in experiment.learnable:
        for size, scores in points.items():
            yield {"task": task, "labelled_pairs": size} | asdict(figures(outcomes(experiment.judged, scores, task)))
