"""Keeps other sites in the same browser from reading or writing, and keeps pages from calling out."""

import ipaddress
from collections.abc import Collection
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from flask_wtf.csrf import CSRFProtect

from infoflow.warehouse.store import Warehouse, key_of
from infoflow.web.logins import session_key

MAX_REQUEST_BYTES = 2**20
HEADERS = {
    # Plotly styles its charts inline.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def protect(app: Flask, warehouse: Warehouse, names: Collection[str]) -> None:
    """`names` are the server's names beyond loopback; a server that has any also answers to its addresses."""

    @app.before_request
    def refuse_other_sites() -> None:
        # Another site can point a name of its own at this machine, and the browser would then let it read.
        host = urlsplit(f"//{request.host}").hostname or ""
        if not (is_loopback(host) or host in names or (names and _address(host))):
            abort(
                Response(
                    "This server does not answer to that name. See `infoflow serve --help`.\n",
                    400,
                    mimetype="text/plain",
                )
            )
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        follows_a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if is_foreign and not follows_a_link:
            abort(Response("Other sites may only link to these pages.\n", 403, mimetype="text/plain"))

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    app.config.update(
        SECRET_KEY=session_key(warehouse),
        # Cookies take no notice of ports, so two warehouses on one machine need two names.
        SESSION_COOKIE_NAME=f"infoflow-{key_of(warehouse.root)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        WTF_CSRF_TIME_LIMIT=None,  # a screen may stay open overnight
    )
    CSRFProtect(app)
