"""The default model: a logistic regression for each task over a pair's evidence.

Labels move the weights away from the starter's only as far as they can justify, so a few labels do little harm.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from infoflow.features.pair import PAIR
from infoflow.features.stage import PAIR_FEATURES
from infoflow.models.estimator import TASKS, Reason, is_trainable
from infoflow.models.first import with_order_inputs
from infoflow.models.starter import BIAS, STARTER
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.tables import Scan, Table
from infoflow.weeks import same_shard

PRIOR_VARIANCE = 1.0  # of a weight around the starter's, in log-odds
Weights = dict[str, float]


def _chance(weights: Weights) -> pl.Expr:
    log_odds = pl.sum_horizontal(
        weight * pl.col(name).cast(pl.Float64) for name, weight in weights.items() if name != BIAS
    )
    return 1 / (1 + (-log_odds - weights[BIAS]).exp())


def _fit_from(prior: Weights, rows: pl.DataFrame, flag: str) -> Weights:
    """The most probable weights under a normal prior centred on the starter's.

    scikit-learn's penalty is centred on zero and it takes no offset, so the loss is minimised here.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    names = [name for name in prior if name != BIAS]
    inputs, truth = rows.select(names).to_numpy().astype(float), rows[flag].to_numpy().astype(float)
    start = inputs @ np.array([prior[name] for name in names]) + prior[BIAS]
    # Centred, so that moving one weight does not move the share of positives.
    means = inputs.mean(axis=0)
    design = np.column_stack([inputs - means, np.ones(len(rows))])

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = start + design @ change
        value = np.logaddexp(0, log_odds).sum() - truth @ log_odds + change @ change / (2 * PRIOR_VARIANCE)
        return value, design.T @ (expit(log_odds) - truth) + change / PRIOR_VARIANCE

    change = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    change[-1] -= means @ change[:-1]
    return {name: round(prior[name] + float(each), 4) for name, each in zip([*names, BIAS], change, strict=True)}


@dataclass(frozen=True)
class EvidenceModel:
    weights: dict[str, Weights]

    @staticmethod
    def reads(manifest: Manifest, shard: File, window_seconds: int) -> dict[Table, list[File]]:
        return {PAIR_FEATURES: same_shard(manifest.files(PAIR_FEATURES.name), shard)}

    @staticmethod
    def prepare(scan: Scan, pairs: pl.DataFrame, zone: str) -> pl.DataFrame:
        return scan(PAIR_FEATURES).join(pairs.lazy().select(*PAIR, "lag_seconds"), on=PAIR).sort(PAIR).collect()

    @staticmethod
    def learns(prepared: pl.DataFrame, labels: pl.DataFrame, task: str) -> bool:
        return is_trainable(labels[f"is_{task}"])

    @classmethod
    def fit(cls, prepared: pl.DataFrame, labels: pl.DataFrame) -> Self:
        weights = {task: {name: each.weight for name, each in inputs.items()} for task, inputs in STARTER.items()}
        flags = labels.select(*PAIR, *(f"is_{task}" for task in TASKS))
        rows = prepared.join(flags, on=PAIR, maintain_order="left").drop_nulls("is_link")
        if is_trainable(rows["is_link"]):
            weights["link"] = _fit_from(weights["link"], rows, "is_link")
        if flags.select(pl.any_horizontal("is_first", "is_back", "is_anly").any()).item():
            # Where the starter keeps LINK its labels are withheld, and its own verdict stands in for them.
            is_link = pl.coalesce(
                "is_link", pl.any_horizontal("is_first", "is_back", "is_anly", pl.col("p_link") >= 0.5)
            )
            linked = cls(weights)._with_link(prepared).join(flags, on=PAIR, maintain_order="left").filter(is_link)
            for task in TASKS[1:]:
                rows = linked.drop_nulls(f"is_{task}")
                if is_trainable(rows[f"is_{task}"]):
                    weights[task] = _fit_from(weights[task], rows, f"is_{task}")
        return cls(weights)

    def _with_link(self, prepared: pl.DataFrame) -> pl.DataFrame:
        return with_order_inputs(prepared.with_columns(p_link=_chance(self.weights["link"])))

    def _input_names(self) -> list[str]:
        return sorted({name for weights in self.weights.values() for name in weights} - {BIAS})

    def predict(self, prepared: pl.DataFrame) -> pl.DataFrame:
        given_link = {f"p_{task}": pl.col("p_link") * _chance(self.weights[task]) for task in TASKS[1:]}
        inputs = pl.concat_list(pl.col(self._input_names()).cast(pl.Float32))
        return self._with_link(prepared).select(*PAIR, "p_link", **given_link, inputs=inputs)

    def reasons(self, inputs: list[float]) -> list[Reason]:
        values = dict(zip(self._input_names(), inputs, strict=True))
        return [
            Reason(
                task,
                STARTER[task][name].description if name in STARTER[task] else name,
                values.get(name),
                weight * values.get(name, 1),
            )
            for task, weights in self.weights.items()
            for name, weight in weights.items()
        ]

    def save(self, folder: Path) -> None:
        (folder / "weights.json").write_text(json.dumps(self.weights, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / "weights.json").read_bytes()))
