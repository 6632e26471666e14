"""Runs every experiment that the labels allow, and stores the results. Slow to import."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache, partial
from typing import Any

import polars as pl

from infoflow.context import Context
from infoflow.evaluation import agreement, metrics, tables
from infoflow.evaluation.ablation import subtractive_analysis
from infoflow.evaluation.controls import CONTROLS, with_control_inputs
from infoflow.evaluation.experiments import Experiment, by_task, experiments, run_systems
from infoflow.evaluation.learning import learning_curve
from infoflow.evaluation.notes import experiment_notes, label_notes
from infoflow.features.pair import PAIR
from infoflow.labels.stage import LABELS, MAJORITY_LABELS
from infoflow.models.train import labelled_pairs, prepare_labelled
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job

MIN_JUDGES = 3  # of two, the majority is only where they agree, and each would score 100
CURVE_POINTS = 200


class Results:
    def __init__(self) -> None:
        self.frames: dict[Table, list[pl.DataFrame]] = defaultdict(list)

    def add(self, table: Table, frame: pl.DataFrame, **constants: str) -> None:
        self.frames[table].append(table.conform(frame.with_columns(**{n: pl.lit(v) for n, v in constants.items()})))

    def add_rows(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
        self.add(table, pl.DataFrame(list(rows), schema=table.columns))

    def note(self, notes: Iterable[tuple[str, str]]) -> None:
        self.add_rows(tables.NOTES, ({"topic": topic, "note": note} for topic, note in notes))


def evaluate(context: Context, is_quick: bool, job: Job) -> None:
    results, labels, majority = Results(), job.read(LABELS), job.read(MAJORITY_LABELS)
    labelled = with_control_inputs(job.scan, labelled_pairs(job.scan), context.config.exchange.zone.key)
    kappa = agreement.mean_kappa(labels)
    results.add(tables.EVALUATED_LABELS, majority)
    results.add(tables.KAPPA, kappa)
    results.add(tables.ANNOTATORS, agreement.pairwise_kappa(labels))
    results.note(label_notes(majority, labelled, kappa))

    if not labelled.is_empty():
        prepare = cache(partial(prepare_labelled, context, job.scan, labelled=labelled))
        validation, held_out = experiments(labelled)
        scored = run_systems(validation, prepare, context.report)
        _add_figures(results, validation, scored)
        if validation.learnable and is_quick:
            results.note([("quick", "--quick left out the subtractive analysis (Table 8) and the learning curve.")])
        elif validation.learnable:
            features = prepare("paper").features
            results.add_rows(
                tables.ABLATION, subtractive_analysis(validation, features, scored["paper"], context.report)
            )
            results.add_rows(tables.LEARNING, learning_curve(validation, prepare("evidence"), scored, context.report))
        _add_figures(results, held_out, run_systems(held_out, prepare, context.report))
        _add_upper_bound(results, held_out, labels)

    for table, frames in results.frames.items():
        job.write(table, pl.concat(frames))


def _add_figures(results: Results, experiment: Experiment, scored: dict[str, pl.DataFrame]) -> None:
    results.note(experiment_notes(experiment))
    folds = experiment.tested.select(*PAIR, "fold")
    for task, systems in by_task(experiment, scored):
        for system, rows in systems.items():
            about = {"experiment": experiment.name, "task": task, "system": system}
            figures: dict[str, Any] = about | asdict(metrics.figures(rows))
            for rival in {"bag_of_words", "paper"} & systems.keys() - {system}:
                figures[f"p_against_{rival}"] = metrics.randomisation_p(rows, systems[rival])
            if system not in CONTROLS:  # which answer at thresholds of their own
                figures["calibration_error"] = metrics.calibration_error(rows)
                results.add(tables.CALIBRATION, metrics.calibration_curve(rows), **about)
            results.add_rows(tables.SCORES, [figures])
            results.add(tables.PREDICTIONS, rows.join(folds, on=PAIR, maintain_order="left"), **about)
            curve = metrics.precision_recall_curve(rows)
            step = (pl.col("recall") * CURVE_POINTS).floor()
            results.add(tables.PRECISION_RECALL, curve.filter(step.is_first_distinct()), **about)


def _add_upper_bound(results: Results, held_out: Experiment, labels: pl.DataFrame) -> None:
    """The mean of each annotator's figures against the majority."""
    judged = agreement.judgements(labels.filter(~pl.col("is_excluded")))
    judged = judged.filter(pl.len().over(*PAIR, "task") >= MIN_JUDGES).sort("annotator")
    missing = []
    for task in held_out.tasks:
        answers = judged.filter(task=task).with_columns(
            pl.col("says").alias(name) for name in (f"is_{task}", f"p_{task}")
        )
        each = [metrics.outcomes(held_out.judged, own, task) for own in answers.partition_by("annotator")]
        if each := [rows for rows in each if rows["truth"].any()]:
            about = {"experiment": held_out.name, "task": task, "system": "annotators"}
            results.add_rows(tables.SCORES, [about | asdict(metrics.mean_figures(each))])
        else:
            missing.append(task.upper())
    if missing:
        why = f"it takes held-out pairs that {MIN_JUDGES} or more annotators judged"
        results.note([(held_out.name, f"There is no upper bound for {', '.join(missing)}: {why}.")])
