"""The recipe of Radford et al. (2009): a maximum-entropy model for each task, on that task's best feature set."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.features.paper.families import BEST_SETS, FAMILIES, IN_A_BEST_SET
from infoflow.features.paper.similarity import Idf, Scaling
from infoflow.features.paper.timing import CUT_OFF_SECONDS, IS_WITHIN_CUT_OFF
from infoflow.models.estimator import TASKS, Reason, is_trainable
from infoflow.models.evidence import EvidenceModel
from infoflow.text.stage import ANNOUNCEMENT, STORY
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.tables import Scan, Table
from infoflow.weeks import same_shard, within

if TYPE_CHECKING:
    from infoflow.features.paper.build import PaperFeatures
    from infoflow.features.paper.matrix import Matrix

FLAGS = [f"is_{task}" for task in TASKS]
RULED_OUT = -15.0  # log-odds that round to a probability of 0


@dataclass(frozen=True)
class Prepared:
    pairs: pl.DataFrame
    features: "PaperFeatures"
    for_starter: Any


@dataclass(frozen=True)
class Maxent:
    bias: float
    weights: pl.DataFrame  # family, value, weight


def fit_maxent(matrix: "Matrix", truth: pl.Series) -> Maxent:
    """Binary maximum entropy with a Gaussian prior is logistic regression with an L2 penalty."""
    from sklearn.linear_model import LogisticRegression

    if matrix.names.is_empty():  # a bag of words where no pair shares one
        return Maxent(math.log(int(truth.sum()) / int((~truth).sum())), matrix.names.with_columns(weight=0.0))
    fitted = LogisticRegression(solver="liblinear", random_state=0).fit(matrix.cells, truth.to_numpy())
    return Maxent(float(fitted.intercept_[0]), matrix.names.with_columns(weight=fitted.coef_[0]))


def training_rows(features: "PaperFeatures", labels: pl.DataFrame) -> pl.DataFrame:
    """The rows of `features.pairs` that have any label, with their labels."""
    known = labels.select(*PAIR, *FLAGS).filter(pl.any_horizontal(pl.col(FLAGS).is_not_null()))
    return features.pairs.join(known, on=PAIR).sort("pair")


def can_learn(task: str, labels: pl.DataFrame, training: pl.DataFrame) -> bool:
    """Whether there are enough labels, and both classes are still there within the cut-off."""
    return is_trainable(labels[f"is_{task}"]) and training[f"is_{task}"].drop_nulls().n_unique() == 2


@dataclass(frozen=True)
class PaperModel:
    """A pair's `inputs` are its lag in hours, each trained task's log-odds by family, then the starter's inputs."""

    families: ClassVar[Mapping[str, tuple[str, ...]]] = BEST_SETS

    trained: dict[str, Maxent]
    scaling: Scaling
    starter: EvidenceModel | None  # for the other tasks, if there are any

    @staticmethod
    def reads(manifest: Manifest, shard: File, window_seconds: int) -> dict[Table, list[File]]:
        own = {
            ANNOUNCEMENT.sentences: same_shard(manifest.files(ANNOUNCEMENT.sentences.name), shard),
            STORY.sentences: within(manifest.files(STORY.sentences.name), shard, CUT_OFF_SECONDS, CUT_OFF_SECONDS),
        }
        starter = EvidenceModel.reads(manifest, shard, window_seconds)
        return {table: list(dict.fromkeys(own.get(table, []) + starter.get(table, []))) for table in own | starter}

    @staticmethod
    def prepare(scan: Scan, pairs: pl.DataFrame, zone: str) -> Prepared:
        from infoflow.features.paper.build import build_features

        features = build_features(pairs, scan(ANNOUNCEMENT.sentences), scan(STORY.sentences), zone, IN_A_BEST_SET)
        return Prepared(pairs, features, EvidenceModel.prepare(scan, pairs, zone))

    @staticmethod
    def learns(prepared: Prepared, labels: pl.DataFrame, task: str) -> bool:
        return can_learn(task, labels, training_rows(prepared.features, labels))

    @classmethod
    def fit(cls, prepared: Prepared, labels: pl.DataFrame) -> Self:
        training = training_rows(prepared.features, labels)
        scaling, matrix = prepared.features.fit_scaling(training)
        trained = {}
        for task in TASKS:
            if can_learn(task, labels, training):
                known = training.drop_nulls(f"is_{task}")
                rows = matrix.rows(known["pair"])
                trained[task] = fit_maxent(rows.columns(rows.seen_in(cls.families[task])), known[f"is_{task}"])
        no_labels = labels.select(*PAIR, *FLAGS).clear()
        starter = EvidenceModel.fit(prepared.for_starter, no_labels) if len(trained) < len(TASKS) else None
        return cls(trained, scaling, starter)

    def predict(self, prepared: Prepared) -> pl.DataFrame:
        scored = prepared.pairs.select(*PAIR, "lag_seconds").join(
            self._by_family(prepared.features), on=PAIR, how="left"
        )
        inputs = [pl.col("lag_seconds") / 3600, *(pl.col(name) for name in self._family_columns())]
        chances = {}
        for task, maxent in self.trained.items():
            log_odds = maxent.bias + pl.sum_horizontal(f"{task} {family}" for family in self.families[task])
            chances[task] = 1 / (1 + (-log_odds).exp())
        if self.starter:
            scored = scored.join(self.starter.predict(prepared.for_starter), on=PAIR)
            inputs.append(pl.col("inputs").cast(pl.List(pl.Float64)))
            link = chances.setdefault("link", pl.col("p_link"))
            for task in TASKS[1:]:  # the starter's chance given a link, times this model's chance of one
                chances.setdefault(task, link * (pl.col(f"p_{task}") / pl.col("p_link")).fill_nan(0).clip(0, 1))
        return scored.sort(PAIR).select(
            *PAIR,
            *(pl.when(IS_WITHIN_CUT_OFF).then(chances[task]).otherwise(0.0).alias(f"p_{task}") for task in TASKS),
            inputs=pl.when(IS_WITHIN_CUT_OFF).then(pl.concat_list(inputs)).otherwise(pl.concat_list(inputs[0])),
        )

    def _family_columns(self) -> list[str]:
        return [f"{task} {family}" for task in self.trained for family in self.families[task]]

    def _by_family(self, features: "PaperFeatures") -> pl.DataFrame:
        matrix = features.matrix(self.scaling)
        sums = [
            column
            for task, maxent in self.trained.items()
            for column in matrix.by_family(maxent.weights, self.families[task]).T
        ]
        return features.pairs.select(*PAIR, *map(pl.Series, self._family_columns(), sums))

    def reasons(self, inputs: list[float]) -> list[Reason]:
        lag_hours, *rest = inputs
        if not rest:
            cause = "hours of lag, beyond the recipe's cut-off of 24"
            return [Reason(task, cause, lag_hours, RULED_OUT) for task in TASKS]
        values = iter(rest)
        reasons = []
        for task, maxent in self.trained.items():
            reasons.append(Reason(task, "the starting point", None, maxent.bias))
            reasons += [Reason(task, FAMILIES[family], None, next(values)) for family in self.families[task]]
        if self.starter:
            reasons += [each for each in self.starter.reasons(list(values)) if each.task not in self.trained]
        return reasons

    def save(self, folder: Path) -> None:
        for task, maxent in self.trained.items():
            maxent.weights.cast({"family": pl.String}).write_parquet(folder / f"weights-{task}.parquet")
        self.scaling.idf.frequencies.write_parquet(folder / "frequencies.parquet")
        about = {
            "biases": {task: maxent.bias for task, maxent in self.trained.items()},
            "documents": self.scaling.idf.documents,
            "bin_tops": self.scaling.tops,
        }
        (folder / "paper.json").write_text(json.dumps(about, indent=1), encoding="utf-8")
        if self.starter:
            (folder / "starter").mkdir()
            self.starter.save(folder / "starter")

    @classmethod
    def load(cls, folder: Path) -> Self:
        about = json.loads((folder / "paper.json").read_bytes())
        trained = {
            task: Maxent(bias, pl.read_parquet(folder / f"weights-{task}.parquet", glob=False))
            for task, bias in about["biases"].items()
        }
        idf = Idf(about["documents"], pl.read_parquet(folder / "frequencies.parquet", glob=False))
        starter = EvidenceModel.load(folder / "starter") if len(trained) < len(TASKS) else None
        return cls(trained, Scaling(idf, about["bin_tops"]), starter)
