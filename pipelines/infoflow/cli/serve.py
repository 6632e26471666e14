import logging
import socket

import click

from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.errors import InputError

THREADS = 8


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True, help="0 takes a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address. Beyond loopback, it takes logins.")
@click.option("--name", "names", multiple=True, help="A name that people reach it by, such as a proxy's. Takes logins.")
@with_context
def command(context: Context, port: int, host: str, names: tuple[str, ...]) -> None:
    """Serve the web pages: explore links, annotate, and follow the gates."""
    import waitress

    from infoflow.web.app import create_app
    from infoflow.web.logins import Logins
    from infoflow.web.safety import is_loopback

    if not is_loopback(host):
        names += (host, socket.gethostname())
    if names and not Logins(context.warehouse).all():
        raise InputError("Serving beyond this machine takes logins. Add one with `infoflow logins add NAME --lead`.")
    app = create_app(context, {name.lower() for name in names})
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port.") from None
    shown = f"[{host}]" if family == socket.AF_INET6 else host
    click.echo(f"Serving {context.warehouse.root} at http://{shown}:{listener.getsockname()[1]}/ (Ctrl+C stops it)")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.create_server(app, sockets=[listener], threads=THREADS, ident="infoflow").run()
