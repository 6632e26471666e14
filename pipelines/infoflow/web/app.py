"""Puts the site together."""

import importlib
import pkgutil
import shlex
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path

from flask import Flask, Response, render_template, request, send_file
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, HTTPException

from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.quality.gate import failures
from infoflow.web import pages
from infoflow.web.arguments import with_arguments
from infoflow.web.formats import FILTERS
from infoflow.web.safety import protect
from infoflow.web.site import NothingPublished, Site, zone

PLOTLY_CACHE_SECONDS = 86_400


def create_app(context: Context, names: Collection[str] = ()) -> Flask:
    """`names` are the server's names beyond loopback. With any, every page needs a login."""
    app = Flask("infoflow.web")
    app.extensions["infoflow"] = Site(context)
    app.config["IS_BEYOND_LOOPBACK"] = bool(names)
    protect(app, context.warehouse, names)
    for module in pkgutil.iter_modules(pages.__path__):
        app.register_blueprint(importlib.import_module(f"{pages.__name__}.{module.name}").pages)
    app.add_url_rule("/plotly.js", "plotly", _plotly)

    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(FILTERS)
    app.jinja_env.globals.update(
        zone=zone, with_arguments=with_arguments, failing_gates=lambda: failures(context.warehouse)
    )

    app.register_error_handler(HTTPException, _problem)
    app.register_error_handler(InputError, lambda error: _problem(BadRequest(str(error))))
    app.register_error_handler(CSRFError, lambda _: _problem(BadRequest("This page is out of date. Reload it.")))
    app.register_error_handler(
        NothingPublished, lambda _: render_template("nothing.html", folder=shlex.quote(str(context.warehouse.root)))
    )
    return app


def _plotly() -> Response:
    """The build that Plotly's wheel carries, found without the cost of importing it."""
    package = find_spec("plotly")
    assert package and package.origin
    return send_file(Path(package.origin).parent / "package_data" / "plotly.min.js", max_age=PLOTLY_CACHE_SECONDS)


def _problem(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if request.is_json:
        return {"problem": error.description}, status
    return render_template("problem.html", error=error), status
