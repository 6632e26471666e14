"""Measures the claims models on FinNum-3, and what the claims stage costs beside extraction.

python -m tests.benchmarks.claims FINNUM_FOLDER [--wust FOLDER] [--encoder FOLDER] [--dumps FOLDER]

A neural model is trained into its folder unless the folder holds one, which must come from this same split.
"""

import argparse
import os
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import polars as pl

from infoflow.claims.fast import FastModel
from infoflow.claims.finnum import read_finnum
from infoflow.claims.metrics import f1_scores, measure
from infoflow.claims.model import KINDS, recipe_for
from infoflow.claims.starter import Starter
from infoflow.stages import STAGES
from tests.support import Dumps, Infoflow

FOLDS = 5
RESAMPLES = 1000
THRESHOLD = 0.5


def read(path):
    numerals = read_finnum(path, labelled=True).numerals
    return numerals.with_columns(fold=pl.Series([zlib.crc32(text.encode()) % FOLDS for text in numerals["text"]]))


def report(name, examples, predicted):
    """The 95% interval of claim macro-F1 comes from resampling whole texts."""
    texts = examples.with_row_index().group_by("text", maintain_order=True).agg("index")["index"].to_numpy()
    random, claims, said = np.random.default_rng(0), examples["claim"], predicted["p_claim"] >= THRESHOLD
    samples = (np.concatenate(texts[random.integers(len(texts), size=len(texts))]) for _ in range(RESAMPLES))
    low, high = np.percentile([f1_scores(claims[rows], said[rows])["macro_f1"] for rows in samples], [2.5, 97.5])
    claim, category = measure(examples, predicted, THRESHOLD).values()
    print(
        f"  {name:24} claim macro {claim['macro_f1']:.1f} ({low:.1f} to {high:.1f}), micro {claim['micro_f1']:.1f}; "
        f"category micro {category['micro_f1']:.1f}, macro {category['macro_f1']:.1f}",
        flush=True,
    )


def cross_validate(examples):
    examples = examples.sort("fold", maintain_order=True)
    predicted = [
        FastModel.fit(examples.filter(pl.col("fold") != fold)).predict(held)
        for (fold,), held in examples.group_by("fold", maintain_order=True)
    ]
    report(f"fast, {FOLDS} folds by text", examples, pl.concat(predicted))


def neural(kind, folder, training):
    if not (folder / "network.safetensors").exists():
        folder.mkdir(parents=True, exist_ok=True)
        recipe_for(kind, "en").fit(training, folder / "checkpoint.pt", print).save(folder)
    return KINDS[kind].model_class().load(folder)


def time_stage(dumps, training_file):
    """In CPU seconds with the extractors' child processes, gates included."""
    with tempfile.TemporaryDirectory() as folder:
        infoflow = Infoflow(Path(folder) / "warehouse")

        def seconds(stage):
            before = sum(os.times()[:4])
            infoflow.run_stages(dumps, stage)
            return sum(os.times()[:4]) - before

        names = list(STAGES)
        costs = {name: seconds(name) for name in names[: names.index("analyse") + 1]}
        starter = seconds("claims")
        infoflow("claims", "train", training_file)
        print(f"CPU seconds on {dumps.root}: extract {costs['extract']:.2f}")
        for name, cost in (("starter", starter), ("fast", seconds("claims"))):
            print(f"  claims with {name}: {cost:.2f}, {cost / costs['extract']:.0%} of extraction")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("finnum", type=Path, help="holds concall-train.json and analyst-report-zh.json")
    for kind in ("wust", "encoder"):
        parser.add_argument(f"--{kind}", type=Path, metavar="FOLDER", help=f"also measure {kind}")
    parser.add_argument("--dumps", type=Path, metavar="FOLDER", help="also time the stage on these dumps")
    arguments = parser.parse_args()

    english = read(arguments.finnum / "concall-train.json")
    held, training = english.filter(fold=0), english.filter(pl.col("fold") != 0)
    print(f"English: {len(training)} numerals to train on, {len(held)} held out by paragraph")
    report("starter", held, Starter().predict(held))
    started = time.perf_counter()
    fast = FastModel.fit(training)
    report(f"fast, trained in {time.perf_counter() - started:.1f} s", held, fast.predict(held))
    for kind in ("wust", "encoder"):
        if folder := getattr(arguments, kind):
            report(kind, held, neural(kind, folder, training).predict(held))

    chinese = read(arguments.finnum / "analyst-report-zh.json")
    print(f"Chinese: {len(chinese)} numerals in {chinese['text'].n_unique()} texts")
    report("starter", chinese, Starter().predict(chinese))
    cross_validate(chinese)
    if arguments.dumps:
        time_stage(Dumps(arguments.dumps.resolve()), arguments.finnum / "concall-train.json")


if __name__ == "__main__":
    main()
