"""Who is using the pages: a login where there are logins, and otherwise the name that they give."""

from dataclasses import dataclass

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from infoflow.warehouse.store import key_of
from infoflow.web.logins import Logins, clean_name
from infoflow.web.site import site

pages = Blueprint("people", __name__)
OPEN_TO_ALL = {"static", "people.sign_in"}


@dataclass(frozen=True)
class Visitor:
    name: str | None
    is_lead: bool
    has_logins: bool


@pages.before_app_request
def identify() -> None:
    logins = Logins(site().warehouse).all()
    if not logins and not current_app.config["IS_BEYOND_LOOPBACK"]:
        g.visitor = Visitor(session.get("name"), is_lead=True, has_logins=False)
        return
    login = logins.get(session.get("name", ""))
    # A new password, or a removed login, ends its sessions.
    if login and session.get("login") == key_of(login.password_hash):
        g.visitor = Visitor(login.name, login.is_lead, has_logins=True)
        return
    g.visitor = Visitor(None, is_lead=False, has_logins=True)
    if request.endpoint not in OPEN_TO_ALL:
        annotator()


def annotator() -> str:
    """The visitor's name. One who has none is sent to give it."""
    if g.visitor.name:
        return g.visitor.name
    if request.is_json:
        abort(401, "You are signed out. Reload the page.")
    wanted = request.full_path.rstrip("?") if request.method == "GET" else None
    return abort(redirect(url_for("people.sign_in", next=wanted)))


def require_lead() -> None:
    if not g.visitor.is_lead:
        abort(403, "Only a lead can do this.")


def _next_page() -> str:
    wanted = request.args.get("next", "")
    is_here = wanted.startswith("/") and not wanted.startswith(("//", "/\\")) and wanted.isprintable()
    return wanted if is_here else url_for("overview.overview" if g.visitor.has_logins else "screens.home")


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("sign_in.html")
    name = clean_name(request.form.get("name", ""))
    identity = {"name": name}
    if g.visitor.has_logins:
        login = Logins(site().warehouse).check(name, request.form.get("password", ""))
        if login is None:
            return render_template("sign_in.html", problem="That name and password do not match."), 401
        identity["login"] = key_of(login.password_hash)
    session.clear()  # with its CSRF token, so that a page opened by the last person cannot save as this one
    session.update(identity)
    session.permanent = True
    return redirect(_next_page())


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("people.sign_in"))
