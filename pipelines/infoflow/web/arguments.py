"""Reads the query string. A value that cannot be used is refused by name, never ignored."""

from collections.abc import Iterable
from datetime import date
from urllib.parse import urlencode

from flask import abort, request, url_for


def day_argument(name: str) -> date | None:
    typed = request.args.get(name, "").strip()
    if not typed:
        return None
    try:
        day = date.fromisoformat(typed)
    except ValueError:
        abort(400, f"The date “{name}” must be like 2006-03-31, not {typed}.")
    return day if 1900 <= day.year <= 2200 else abort(400, f"The date “{name}” must lie from 1900 to 2200.")


def choice_argument(name: str, choices: Iterable[str]) -> str:
    """The first choice is the default."""
    allowed = list(choices)
    chosen = request.args.get(name) or allowed[0]
    return chosen if chosen in allowed else abort(400, f"“{name}” must be one of: {', '.join(allowed)}.")


def page_argument() -> int:
    typed = request.args.get("page", "1")
    if not (typed.isdecimal() and len(typed) < 8 and int(typed) > 0):
        abort(400, "“page” must be a whole number from 1.")
    return int(typed)


def with_arguments(endpoint: str | None = None, **changes: object) -> str:
    """This page's address, or another's, with the same query string but for `changes`."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{url_for(endpoint) if endpoint else request.script_root + request.path}?{urlencode(arguments)}"
