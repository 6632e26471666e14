"""How many labels the quick queue saves against random order, for LINK.

    python -m tests.benchmarks.queue DUMPS [--warehouse FOLDER] [--folds 5] [--labels 400]

DUMPS must have every pair labelled, as `ectsum` does; its labels play the annotator. For each fold of companies, the
other companies' pairs are labelled a batch at a time, the model is fitted again, and the fold is scored.
"""

import statistics
import tempfile
from pathlib import Path

import click
import polars as pl

from infoflow import runner
from infoflow.config import Config
from infoflow.context import Context
from infoflow.features.pair import PAIR
from infoflow.labels.queue import most_informative
from infoflow.models.estimator import decide, recipe_named
from infoflow.models.folds import with_folds
from infoflow.models.promotion import FLAGS
from infoflow.models.train import labelled_pairs, prepare_labelled
from infoflow.stages import STAGES, TABLES
from infoflow.warehouse.store import Warehouse

BATCH = 20
RANDOM_ORDERS = 3
RANDOM_SIZES = (20, 40, 60, 100, 200, 400, 800, 1200, 1600, 2000, 2400)


def figures(scored):
    """F and log loss of out-of-fold scores, pooled."""
    truth, guess, chance = pl.col("truth"), pl.col("is_link"), pl.col("p_link").clip(1e-4, 1 - 1e-4)
    f_score = 200 * (truth & guess).sum() / (truth.sum() + guess.sum())
    log_loss = -pl.when(truth).then(chance).otherwise(1 - chance).log().mean()
    return pl.concat(scored).select(f=f_score, log_loss=log_loss).row(0)


def curves(recipe, prepared, labelled, most):
    """The figures of the queue and of random order, by the number of labels."""
    queue, random = {}, {}

    def scores(labels):
        return decide(recipe.fit(prepared, labels).predict(prepared)).select(*PAIR, "p_link", "is_link")

    for (fold,), test in labelled.group_by("fold"):
        truth = test.select(*PAIR, truth="is_link")
        pool = labelled.filter(pl.col("fold") != fold).select(*PAIR, *FLAGS)
        known = pool.clear()
        for size in range(0, most + 1, BATCH):
            scored = scores(known)
            queue.setdefault(size, []).append(scored.join(truth, on=PAIR))
            waiting = scored.join(pool.join(known, on=PAIR, how="anti"), on=PAIR, how="semi")
            offered = most_informative(waiting).head(BATCH)
            known = pl.concat([known, pool.join(offered, on=PAIR, how="semi")]).sort(PAIR)
        for seed in range(RANDOM_ORDERS):
            order = pool.sample(fraction=1, shuffle=True, seed=seed)
            for size in RANDOM_SIZES:
                random.setdefault(size, {}).setdefault(seed, []).append(scores(order.head(size)).join(truth, on=PAIR))
    return {size: figures(scored) for size, scored in queue.items()}, {
        size: tuple(map(statistics.mean, zip(*map(figures, orders.values()), strict=True)))
        for size, orders in random.items()
    }


@click.command(help=__doc__)
@click.argument("dumps", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--warehouse", "folder", type=click.Path(path_type=Path), help="Keep the warehouse, for another time.")
@click.option("--folds", default=5)
@click.option("--labels", "most", default=400, help="How far the queue is followed.")
def main(dumps, folder, folds, most):
    with tempfile.TemporaryDirectory() as temporary:
        context = Context(Warehouse(folder or Path(temporary)), Config(), dumps)
        for name in [name for name in STAGES if name not in ("claims", "train", "score", "ocr")]:
            runner.run_stage(context, STAGES[name], TABLES)
        manifest, recipe = context.warehouse.manifest(), context.config.model.recipe

        def scan(table):
            return context.warehouse.scan(table, manifest.files(table.name))

        labelled = with_folds(labelled_pairs(scan).drop_nulls("is_link"), folds)
        queue, random = curves(recipe_named(recipe), prepare_labelled(context, scan, recipe, labelled), labelled, most)

    click.echo(f"{len(labelled):,} pairs, {folds} folds by company; random order is the mean of {RANDOM_ORDERS}")
    click.echo(f"{'labels':>7}{'queue F':>9}{'log loss':>10}{'random F':>10}{'log loss':>10}")
    for size in sorted(queue.keys() | random.keys()):
        cells = [
            f"{curve[size][0]:9.1f}{curve[size][1]:10.3f}" if size in curve else " " * 19 for curve in (queue, random)
        ]
        click.echo(f"{size:7}{' '.join(cells)}")


if __name__ == "__main__":
    main()
