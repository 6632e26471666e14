"""Scores labelled pairs with every system: by cross-validation (Table 7), and on the held-out pairs (Table 9)."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import polars as pl

from infoflow.evaluation.controls import CONTROLS, control_scores
from infoflow.evaluation.metrics import outcomes
from infoflow.features.pair import PAIR
from infoflow.features.paper.families import BAG_OF_WORDS
from infoflow.features.paper.timing import IS_WITHIN_CUT_OFF
from infoflow.models.estimator import TASKS, Estimator
from infoflow.models.evidence import EvidenceModel
from infoflow.models.folds import out_of_fold, with_folds
from infoflow.models.paper import FLAGS, PaperModel, can_learn

FOLDS = 10
CROSS_VALIDATION, HELD_OUT = "cross_validation", "held_out"


class BagOfWords(PaperModel):
    """The paper's baseline."""

    families: ClassVar[Mapping[str, tuple[str, ...]]] = dict.fromkeys(TASKS, BAG_OF_WORDS)


# Each system's estimator, and the recipe whose `prepare` it needs.
FITTED: dict[str, tuple[type[Estimator], str]] = {
    "bag_of_words": (BagOfWords, "paper"),
    "paper": (PaperModel, "paper"),
    "default": (EvidenceModel, "evidence"),
}
Prepare = Callable[[str], Any]


@dataclass(frozen=True)
class Experiment:
    """Labelled rows of `pairs`. Each `fold` of `tested` is scored by models fitted on the rest of `training`."""

    name: str
    training: pl.DataFrame
    tested: pl.DataFrame

    @cached_property
    def judged(self) -> pl.DataFrame:
        """The queue offers the hardest pairs, so its labels give no figures. Their folds still keep them apart."""
        return self.tested.filter(pl.col("purpose") != "queue")

    @cached_property
    def splits(self) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
        tests = self.tested.sort("fold", *PAIR).partition_by("fold")
        return [(self.training.join(test, on=PAIR, how="anti").sort(PAIR), test) for test in tests]

    @cached_property
    def tasks(self) -> list[str]:
        """Those with something to find."""
        return [task for task in TASKS if self.judged[f"is_{task}"].any()]

    @cached_property
    def learnable(self) -> list[str]:
        """Elsewhere the starter would stand in for a fitted system, and be reported under its name."""
        return [
            task
            for task in self.tasks
            if all(can_learn(task, training, training.filter(IS_WITHIN_CUT_OFF)) for training, _ in self.splits)
        ]


def experiments(labelled: pl.DataFrame) -> tuple[Experiment, Experiment]:
    is_held_out = pl.col("purpose") == HELD_OUT
    development = labelled.filter(~is_held_out)
    return (
        Experiment(CROSS_VALIDATION, development, with_folds(development, FOLDS)),
        Experiment(HELD_OUT, development, labelled.filter(is_held_out).with_columns(fold=0)),
    )


def run_systems(experiment: Experiment, prepare: Prepare, report: Callable[[str], None]) -> dict[str, pl.DataFrame]:
    """Each system's `p_TASK` and `is_TASK` for the tested pairs."""
    labels, scored = experiment.training.select(*PAIR, *FLAGS), {}
    if experiment.learnable:
        for system, (estimator, recipe) in FITTED.items():
            report(f"evaluate: {experiment.name}, {system}")
            scored[system] = out_of_fold(estimator, prepare(recipe), labels, experiment.tested)
    if experiment.tasks:
        in_one_fold = experiment.tested.with_columns(fold=0)
        scored["starter"] = out_of_fold(EvidenceModel, prepare("evidence"), labels.clear(), in_one_fold)
    if experiment.learnable:
        for control in CONTROLS:
            scored[control] = pl.concat(control_scores(control, training, test) for training, test in experiment.splits)
    return scored


def by_task(experiment: Experiment, scored: dict[str, pl.DataFrame]) -> Iterator[tuple[str, dict[str, pl.DataFrame]]]:
    """For each task, the outcomes of the systems that can be judged on it."""
    for task in experiment.tasks:
        systems = scored if task in experiment.learnable else ["starter"]
        yield task, {system: outcomes(experiment.judged, scored[system], task) for system in systems}
