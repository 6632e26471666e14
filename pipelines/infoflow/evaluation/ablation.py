"""Subtractive analysis (Table 8): the paper's best set for each task, less one family at a time."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import polars as pl

from infoflow.evaluation.experiments import Experiment
from infoflow.evaluation.metrics import f_score, outcomes, randomisation_p
from infoflow.features.pair import PAIR
from infoflow.features.paper.build import PaperFeatures
from infoflow.features.paper.families import BEST_SETS, FAMILIES
from infoflow.features.paper.matrix import Matrix
from infoflow.models.paper import fit_maxent, training_rows

MAX_THREADS = 4  # each holds a copy of the training matrix


def _says_yes(training: Matrix, truth: pl.Series, test: Matrix, left_out: str) -> pl.Series:
    maxent = fit_maxent(training.without(left_out), truth)
    return pl.Series(maxent.bias + test.without(left_out).cells @ maxent.weights["weight"].to_numpy() >= 0)


def _found_without(
    experiment: Experiment, features: PaperFeatures, report: Callable[[str], None]
) -> dict[tuple[str, str], list[pl.DataFrame]]:
    """The pairs that each task finds without each family. A fold's matrix is built once for all of them."""
    found = defaultdict(list)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
        for number, (labels, tested) in enumerate(experiment.splits, 1):
            report(f"evaluate: subtractive analysis, fold {number}/{len(experiment.splits)}")
            training, test = training_rows(features, labels), features.pairs.join(tested, on=PAIR, how="semi")
            _, matrix = features.fit_scaling(training)
            for task in experiment.learnable:
                families, known = BEST_SETS[task], training.drop_nulls(f"is_{task}")
                used = matrix.columns(matrix.rows(known["pair"]).seen_in(families))
                taught, asked = used.rows(known["pair"]), used.rows(test["pair"])
                answers = threads.map(partial(_says_yes, taught, known[f"is_{task}"], asked), families)
                for family, answer in zip(families, answers, strict=True):
                    found[task, family].append(test.select(PAIR).filter(answer))
    return found


def subtractive_analysis(
    experiment: Experiment, features: PaperFeatures, paper: pl.DataFrame, report: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """`paper` holds the scores of the whole best sets. The other tasks go on implying its LINK."""
    for (task, family), found in _found_without(experiment, features, report).items():
        yes = pl.concat(found).with_columns(says_yes=True)
        guess = pl.col("says_yes").fill_null(False) & (pl.col("is_link") | (task == "link"))
        reduced = paper.join(yes, on=PAIR, how="left").with_columns(guess.alias(f"is_{task}"))
        whole, without = (outcomes(experiment.judged, scored, task) for scored in (paper, reduced))
        figures = {"f_with": f_score(whole), "f_without": f_score(without), "p_value": randomisation_p(whole, without)}
        yield {"task": task, "family": family, "description": FAMILIES[family]} | figures
