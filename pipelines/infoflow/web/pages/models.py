"""The current model, the ones before it, and retraining."""

from flask import Blueprint, current_app, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from infoflow.models.registry import Registry
from infoflow.web.pages.people import require_lead
from infoflow.web.retraining import Retraining
from infoflow.web.site import Row, for_each_publish, published, run_config, site

pages = Blueprint("models", __name__, url_prefix="/models")
pages.record_once(lambda state: state.app.extensions.update(retraining=Retraining()))


@for_each_publish
def current_tasks() -> list[Row]:
    return published().rows("from model_tasks")


@for_each_publish
def claims_model() -> str | None:
    return published().row("select model_id from numerals limit 1").get("model_id")


@pages.get("/")
def models() -> str:
    retraining = current_app.extensions["retraining"]
    is_running = retraining.is_running  # read first: once it is over, its publish is there to be read
    return render_template(
        "models.html",
        is_running=is_running,
        problem=retraining.problem,
        tasks=current_tasks(),
        claims_model=claims_model(),
        cards=Registry(site().warehouse).cards()[::-1],
        labels=published().rows("select purpose, count(*) as pairs from majority_labels group by all order by all"),
    )


@pages.post("/retrain")
def retrain() -> ResponseReturnValue:
    require_lead()
    current_app.extensions["retraining"].start(site().warehouse, run_config())
    return redirect(url_for("models.models"))
