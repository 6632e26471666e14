"""The default model: a logistic regression for each task over a pair's evidence."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.features.stage import FEATURES, PAIR_FEATURES
from infoflow.models.estimator import TASKS, Reason, is_trainable
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.tables import Scan, Table
from infoflow.weeks import same_shard

STARTER = {
    "link": {"bias": -3.0, "best_passage": 4.0, "shared_figures": 1.5, "before_release": -2.0},
    "first": {"bias": 1.0, "earlier_stories": -2.0},
    "back": {"bias": -1.0, "background_sentences": 3.0},
    "anly": {"bias": -1.0, "analysis_sentences": 3.0},
}


@dataclass(frozen=True)
class EvidenceModel:
    weights: dict[str, dict[str, float]]

    @staticmethod
    def reads(manifest: Manifest, shard: File, window_seconds: int) -> dict[Table, list[File]]:
        return {PAIR_FEATURES: same_shard(manifest.files(PAIR_FEATURES.name), shard)}

    @staticmethod
    def prepare(scan: Scan, pairs: pl.DataFrame, zone: str) -> pl.DataFrame:
        return scan(PAIR_FEATURES).join(pairs.lazy(), on=PAIR, how="semi").sort(PAIR).collect()

    @classmethod
    def fit(cls, prepared: pl.DataFrame, labels: pl.DataFrame) -> Self:
        weights = dict(STARTER)
        for task in TASKS:
            rows = prepared.join(labels, on=PAIR).drop_nulls(f"is_{task}").filter(pl.col("is_link") | (task == "link"))
            if is_trainable(rows[f"is_{task}"]):
                from sklearn.linear_model import LogisticRegression

                fitted = LogisticRegression().fit(rows.select(*FEATURES), rows[f"is_{task}"])
                weights[task] = {"bias": float(fitted.intercept_[0])} | dict(
                    zip(FEATURES, fitted.coef_[0].tolist(), strict=True)
                )
        return cls(weights)

    def predict(self, prepared: pl.DataFrame) -> pl.DataFrame:
        def chance(task: str) -> pl.Expr:
            terms = [
                pl.lit(weight) if name == "bias" else weight * pl.col(name)
                for name, weight in self.weights[task].items()
            ]
            return 1 / (1 + (-pl.sum_horizontal(terms)).exp())

        others = {f"p_{task}": chance("link") * chance(task) for task in TASKS[1:]}
        return prepared.select(*PAIR, p_link=chance("link"), **others, inputs=pl.concat_list(*FEATURES))

    def reasons(self, inputs: list[float]) -> list[Reason]:
        return [
            Reason(task, FEATURES[name], value, weights[name] * value)
            for task, weights in self.weights.items()
            for name, value in zip(FEATURES, inputs, strict=True)
            if name in weights
        ]

    def save(self, folder: Path) -> None:
        (folder / "weights.json").write_text(json.dumps(self.weights, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / "weights.json").read_bytes()))
