"""How well the models find links, on companies that they did not train on.

    python -m tests.benchmarks.accuracy DUMPS... [--roles NEWS_DISCOURSE.jsonl]

Each folder of dumps needs labels. Prints Markdown tables.
"""

import json
import tempfile
from pathlib import Path
from statistics import mean

import click
import polars as pl

from infoflow.evaluation.controls import CONTROLS, control_out_of_fold, with_control_inputs
from infoflow.evaluation.metrics import calibration_error, f_score, figures, outcomes
from infoflow.features import cues
from infoflow.models.estimator import TASKS, decide, recipe_named
from infoflow.models.folds import out_of_fold, with_folds
from infoflow.models.promotion import FLAGS, choose_labels
from infoflow.models.train import labelled_pairs, prepare_labelled
from infoflow.stages import run_all
from tests.support import Infoflow

FEW_LABELS = (10, 30, 100)
DRAWS = 5
NEAREST_ROLE = {
    "background": ["Distant_Historical", "Cause_Specific"],
    "analysis": ["Distant_Evaluation", "Distant_Expectations_Consequences"],
}


def row(*cells):
    click.echo("| " + " | ".join(map(str, cells)) + " |")


def with_interval(rows):
    found = figures(rows)
    return f"{100 * found.f_score:.1f} ({100 * found.f_low:.0f} to {100 * found.f_high:.0f})"


def with_few_labels(prepared, folds, count, seed):
    """Scores each half of the companies by what `count` labels from the other half would have promoted."""
    recipe, scored = recipe_named("evidence"), []
    for half in (0, 1):
        known = folds.filter(pl.col("fold") % 2 != half).sample(count, seed=seed)
        labels, _ = choose_labels(
            recipe, prepared, known, known.select("announcement_id", "story_id", *FLAGS).clear(), True
        )
        test = folds.filter(pl.col("fold") % 2 == half)
        scored.append(
            decide(recipe.fit(prepared, labels).predict(prepared)).join(
                test, on=["announcement_id", "story_id"], how="semi"
            )
        )
    return pl.concat(scored)


def measure(dumps, folder):
    context = Infoflow(folder).context(dumps=dumps.resolve())
    run_all(context)
    manifest = context.warehouse.manifest()

    def scan(table):
        return context.warehouse.scan(table, manifest.files(table.name))

    folds = with_folds(with_control_inputs(scan, labelled_pairs(scan), context.config.exchange.zone.key), 10)
    prepared = {name: prepare_labelled(context, scan, name, folds) for name in ("evidence", "paper")}
    default = recipe_named("evidence")
    systems = {
        "with labels": out_of_fold(default, prepared["evidence"], folds, folds),
        "starter": decide(default.fit(prepared["evidence"], folds.clear()).predict(prepared["evidence"])),
        "paper's recipe": out_of_fold(recipe_named("paper"), prepared["paper"], folds, folds),
    } | {f"{control} alone": control_out_of_fold(control, folds) for control in CONTROLS}
    few = {
        count: [with_few_labels(prepared["evidence"], folds, count, seed) for seed in range(DRAWS)]
        for count in FEW_LABELS
    }

    row(dumps.name, *systems, "ECE with labels", "ECE starter", *(f"{count} labels (worst)" for count in few))
    for task in TASKS:
        if folds[f"is_{task}"].any():
            judged = [outcomes(folds, scored, task) for scored in systems.values()]
            draws = [[100 * f_score(outcomes(folds, scored, task)) for scored in each] for each in few.values()]
            errors = [f"{calibration_error(rows):.3f}" for rows in judged[:2]]
            row(
                task.upper(),
                *map(with_interval, judged),
                *errors,
                *(f"{mean(each):.1f} ({min(each):.1f})" for each in draws),
            )


def measure_roles(path):
    """These articles come with no announcement, so this measures the wording cues alone."""
    articles = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    sentences = pl.DataFrame([sentence for article in articles for sentence in article["sentences"]])
    # The articles carry no date; the corpus was collected in 2018 and 2019.
    guessed = sentences.with_columns(**cues.wording_cues(pl.col("text"), pl.lit(2018))).with_columns(
        guess=cues.added_role()
    )
    row("role", "precision", "recall", "F", "share of sentences")
    for role, theirs in NEAREST_ROLE.items():
        truth, guess = guessed["role"].is_in(theirs), guessed["guess"] == role
        right = (truth & guess).sum()
        shares = (right / guess.sum(), right / truth.sum(), 2 * right / (guess.sum() + truth.sum()), truth.mean())
        row(role, *(f"{100 * share:.1f}" for share in shares))


@click.command(help=__doc__)
@click.argument("dumps", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--roles", type=click.Path(exists=True, path_type=Path))
def main(dumps, roles):
    for each in dumps:
        with tempfile.TemporaryDirectory() as folder:
            measure(each, folder)
    if roles:
        measure_roles(roles)


if __name__ == "__main__":
    main()
