"""Pages that need no server: each is one file with no script, and its policy forbids every request."""

import json
from datetime import datetime
from functools import cache
from typing import Any

import jinja2


def _shown(value: Any) -> Any:
    return "" if value is None else value


def _moment(value: str | datetime) -> str:
    return f"{datetime.fromisoformat(value) if isinstance(value, str) else value:%Y-%m-%d %H:%M:%S} UTC"


@cache
def _templates() -> jinja2.Environment:
    loaders = {name: jinja2.PackageLoader(f"infoflow.{name}") for name in ("quality", "audit")}
    templates = jinja2.Environment(
        loader=jinja2.PrefixLoader(loaders), autoescape=True, finalize=_shown, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"from_json": json.loads, "moment": _moment, "grouped": "{:,}".format}
    return templates


def render_page(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)
