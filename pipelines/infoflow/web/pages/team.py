"""The lead's page: assigning screens, progress, agreement and exclusions."""

import re
from collections import Counter

import polars as pl
from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from infoflow.evaluation.agreement import ACCEPTABLE_KAPPA, annotator_kappa, judgements, mean_kappa
from infoflow.features.pair import PAIR
from infoflow.labels.export import exported
from infoflow.labels.screens import Assignment, Assignments
from infoflow.web.arguments import page_argument
from infoflow.web.downloads import csv_download
from infoflow.web.logins import Logins, clean_name
from infoflow.web.pages.people import annotator, require_lead
from infoflow.web.pages.screens import all_screens
from infoflow.web.site import Row, published, site

pages = Blueprint("team", __name__, url_prefix="/annotate/team")
pages.before_request(require_lead)
PAGE_ROWS = 25


def _comparable(assignments: list[Assignment]) -> pl.DataFrame:
    """An unfinished screen holds only its links, which would flatter agreement."""
    started = [(each.screen.name, each.annotator) for each in assignments if each.state == "started"]
    unfinished = pl.DataFrame(started, schema={"screen": pl.String, "annotator": pl.String}, orient="row")
    return site().log.current(judged_by_several=True).join(unfinished, on=["screen", "annotator"], how="anti")


def _disagreements(labels: pl.DataFrame) -> pl.DataFrame:
    says, who = pl.col("says"), pl.col("annotator")
    return (
        judgements(labels.filter(~pl.col("is_excluded")))
        .group_by(*PAIR, "task")
        .agg(yes=who.filter(says).sort(), no=who.filter(~says).sort(), is_split=says.n_unique() > 1)
        .filter("is_split")
        .sort("task", *PAIR)
    )


def _with_titles(rows: list[Row]) -> list[Row]:
    for column, table in (("announcement_id", "announcements"), ("story_id", "stories")):
        query = f"select {column}, title from {table} where {column} in (select unnest($ids::text[]))"
        titles = {row[column]: row["title"] for row in published().rows(query, ids=[row[column] for row in rows])}
        for row in rows:
            row[f"{table}_title"] = titles.get(row[column]) or row[column]
    return rows


@pages.get("/")
def team() -> str:
    published()
    annotator()
    log, page = site().log, page_argument()
    assignments = Assignments(log).all()
    labels = _comparable(assignments)
    disagreements = _disagreements(labels)
    judged = log.counts()
    return render_template(
        "team.html",
        names=sorted({each.annotator for each in assignments} | judged.keys()),
        judged=judged,
        excluded=log.excluded(),
        assigned=Counter((each.annotator, each.kind) for each in assignments),
        finished=Counter((each.annotator, each.kind) for each in assignments if each.state == "finished"),
        kappas={(row["annotator"], row["task"]): row["kappa"] for row in annotator_kappa(labels).to_dicts()},
        mean_kappas=dict(mean_kappa(labels).select("task", "kappa").rows()),
        acceptable=ACCEPTABLE_KAPPA,
        disagreements=_with_titles(disagreements.slice((page - 1) * PAGE_ROWS, PAGE_ROWS).to_dicts()),
        total=len(disagreements),
        page=page,
        size=PAGE_ROWS,
    )


def _count(name: str) -> int:
    typed = request.form.get(name, "").strip() or "0"
    return int(typed) if re.fullmatch("[0-9]{1,6}", typed) else abort(400, f"The {name} screens take a whole number.")


@pages.post("/assign")
def assign() -> ResponseReturnValue:
    typed = [name for name in re.split("[,;\n]", request.form.get("annotators", "")) if name.strip()]
    names = list(dict.fromkeys(map(clean_name, typed))) or abort(400, "Name at least one annotator.")
    if g.visitor.has_logins and (unknown := set(names) - Logins(site().warehouse).all().keys()):
        abort(400, f"These have no login: {', '.join(sorted(unknown))}. Add one with `infoflow logins add NAME`.")
    individual, shared = _count("individual"), _count("shared")
    assignments = Assignments(site().log)
    assignments.assign(all_screens(), names, individual, shared, by=annotator())
    if "earlier" in request.form:
        assignments.share_with(names, by=annotator())
    flash(f"Assigned {individual} individual and {shared} new shared screens to each of {', '.join(names)}.")
    return redirect(url_for("team.team"))


@pages.post("/exclusion")
def exclusion() -> ResponseReturnValue:
    name, is_excluded = request.form["annotator"], request.form["decision"] == "exclude"
    site().log.set_excluded(name, is_excluded, decided_by=annotator())
    flash(f"The labels of {name} {'are left out' if is_excluded else 'count again'} from the next retraining.")
    return redirect(url_for("team.team"))


@pages.get("/labels.csv")
def export() -> Response:
    return csv_download(exported(site().log), "labels")
