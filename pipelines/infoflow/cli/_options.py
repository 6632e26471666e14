"""The options that every command takes."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from infoflow.config import read_config
from infoflow.context import Context
from infoflow.warehouse.store import Warehouse


def _progress(message: str) -> None:
    click.echo(message, err=True)


def with_context(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--warehouse` and `--config`, and gives the command a `Context` as its first argument."""

    @click.option(
        "--warehouse",
        type=click.Path(file_okay=False, path_type=Path),
        default="warehouse",
        show_default=True,
        help="The warehouse's folder.",
    )
    @click.option(
        "--config",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A settings file.  [default: infoflow.toml, if present]",
    )
    @functools.wraps(command)
    def wrapped(warehouse: Path, config: Path | None, **arguments: Any) -> None:
        command(Context(Warehouse(warehouse), read_config(config), report=_progress), **arguments)

    return wrapped
