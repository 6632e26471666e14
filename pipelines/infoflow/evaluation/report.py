"""Writes `reports/evaluation.html` from the published tables: one file, with no script and no request."""

from pathlib import Path

import jinja2
import polars as pl

from infoflow.evaluation import plots
from infoflow.evaluation.agreement import ACCEPTABLE_KAPPA
from infoflow.evaluation.names import SYSTEMS
from infoflow.features.paper.families import FAMILIES
from infoflow.models.estimator import TASKS
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

LISTED = ("notes", "corpus", "labels", "kappa", "annotators", "scores", "ablation", "learning", "errors")
PLOTTED = ("precision_recall", "calibration")


def write_report(warehouse: Warehouse) -> Path:
    with open_published(warehouse) as connection:
        tables = {name: connection.table(f"evaluation_{name}").pl() for name in (*LISTED, *PLOTTED)}
    images = {}
    for (experiment,), scores in tables["scores"].partition_by("experiment", as_dict=True).items():
        is_own = pl.col("experiment") == experiment
        images[experiment] = {
            "f_scores": plots.f_scores(scores),
            "precision_recall": plots.precision_recall(tables["precision_recall"].filter(is_own)),
            "calibration": plots.calibration(tables["calibration"].filter(is_own)),
        }
    loaders = {name: jinja2.PackageLoader(f"infoflow.{name}") for name in ("quality", "evaluation")}
    templates = jinja2.Environment(loader=jinja2.PrefixLoader(loaders), autoescape=True, trim_blocks=True)
    page = templates.get_template("evaluation/report.html").render(
        {name: tables[name].to_dicts() for name in LISTED},
        images=images,
        learning_image=plots.learning(tables["learning"]),
        tasks=TASKS,
        systems=SYSTEMS,
        families=FAMILIES,
        acceptable_kappa=ACCEPTABLE_KAPPA,
    )
    path = warehouse.reports / "evaluation.html"
    warehouse.write_text(path, page)
    return path
