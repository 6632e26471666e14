"""Says what the labels do not allow, and what would mend it."""

from collections.abc import Iterable, Iterator

import polars as pl

from infoflow.evaluation.experiments import Experiment
from infoflow.models.estimator import MIN_LABELS_OF_EACH_CLASS, TASKS
from infoflow.models.folds import MIN_COMPANIES

Note = tuple[str, str]  # topic, text


def _named(tasks: Iterable[str]) -> str:
    return ", ".join(task.upper() for task in tasks)


def label_notes(majority: pl.DataFrame, labelled: pl.DataFrame, kappa: pl.DataFrame) -> Iterator[Note]:
    if majority.is_empty():
        how = "Put some in labels/*.csv among the dumps, or annotate with `infoflow serve`."
        yield "labels", f"There are no labels, so there are only the corpus tables. {how}"
        return
    if unknown := len(majority) - len(labelled):
        why = "a document is not loaded, or the two share no ticker within the lag window"
        yield "labels", f"Left out: {unknown:,} of {len(majority):,} labelled pairs, because {why}."
    if kappa.is_empty():
        yield "kappa", "There is no kappa (Table 4): no pair was judged by two annotators."


def experiment_notes(experiment: Experiment) -> Iterator[Note]:
    topic = experiment.name
    if experiment.judged.is_empty():
        missing = {
            "cross_validation": "There is no cross-validation (Tables 7 and 8): no labelled pair has the purpose "
            "sample. Held-out labels never train, and the queue's labels never evaluate.",
            "held_out": "There is no held-out evaluation (Table 9): no labelled pair is held out. Shared screens in "
            "`infoflow serve` are, and so are rows of a label file whose purpose is held_out.",
        }
        yield topic, missing[topic]
        return
    where = "In " + ("the held-out set" if topic == "held_out" else "cross-validation")
    if unjudged := [task for task in TASKS if task not in experiment.tasks]:
        yield topic, f"{where}, there are no figures for {_named(unjudged)}: no pair is labelled 1."
    if few := [task for task in experiment.tasks if task not in experiment.learnable]:
        needs = f"{MIN_LABELS_OF_EACH_CLASS} training labels of each class, and some of each within 24 hours"
        yield topic, f"{where}, only the starter is shown for {_named(few)}: a fitted model needs {needs}."
    if topic == "cross_validation" and experiment.tested["tickers"].list.first().n_unique() < MIN_COMPANIES:
        caution = "so folds are stretches of time, and the figures may not hold for other companies"
        yield topic, f"The labels cover fewer than {MIN_COMPANIES} companies, {caution}."
