import shlex
import shutil
import signal
import sys
import time
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import click

from infoflow import resources
from infoflow.cli._options import with_context
from infoflow.config import DEFAULT_FILE
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.ingest.dumps import check_folder

FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)
DEFAULT_DUMPS = Path("dumps")


@click.command("airflow")
@click.argument("dumps", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port.")
@click.option("--workers", type=click.IntRange(1, 32), help="Start a cluster: Celery workers, PostgreSQL and Redis.")
@click.option("--home", type=FOLDER, help="Airflow's own folder.  [default: WAREHOUSE/airflow]")
@click.option("--copy-dags", type=FOLDER, help="Start nothing: copy the DAGs into this folder of another Airflow.")
@with_context
def command(
    context: Context, dumps: Path | None, port: int, workers: int | None, home: Path | None, copy_dags: Path | None
) -> None:
    """Start a local Airflow that keeps the warehouse up to date with DUMPS (default: ./dumps)."""
    if copy_dags:
        shutil.copytree(resources.DAGS, copy_dags, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
        click.echo(f"Copied the DAGs to {copy_dags}. Add this to airflow.cfg, with your own paths:\n\n[infoflow]")
        for name, value in _paths(context, dumps or DEFAULT_DUMPS).items():
            click.echo(f"{name} = {value}".rstrip())
        return
    extra, modules = ("cluster", ["airflow", "celery", "redis", "psycopg"]) if workers else ("airflow", ["airflow"])
    # A folder that happens to be called `airflow` is found too, but has no origin.
    if not all((spec := find_spec(name)) and spec.origin for name in modules):
        raise InputError(
            f"This needs the `{extra}` extra. In a checkout, run `make install EXTRAS={extra}`; "
            f"otherwise install infoflow as `infoflow[{extra}]`."
        )
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, _interrupt)
    with suppress(KeyboardInterrupt):
        _serve(context, _checked_dumps(context, dumps), port, workers or 0, home or context.warehouse.root / "airflow")
    click.echo("Airflow has stopped. Finished work is kept.")


def _interrupt(*_: object) -> None:
    """Once only: a second Ctrl-C would cut the clean-up short, and leave servers running."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _checked_dumps(context: Context, dumps: Path | None) -> Path:
    if dumps is None and not DEFAULT_DUMPS.exists():
        for source in ("asx", "rna"):
            (DEFAULT_DUMPS / source).mkdir(parents=True)
        click.echo(f"Made {DEFAULT_DUMPS.resolve()}. Put dumps in its asx/YEAR/ and rna/YEAR/ folders.")
    check_folder(replace(context, dumps=dumps or DEFAULT_DUMPS))
    return dumps or DEFAULT_DUMPS


def _paths(context: Context, dumps: Path) -> dict[str, Path | str]:
    config = click.get_current_context().params["config"] or DEFAULT_FILE
    return {
        "python": sys.executable,
        "dumps": dumps.resolve(),
        "warehouse": context.warehouse.root,
        "config": config.resolve() if config.exists() else "",
    }


def _serve(context: Context, dumps: Path, port: int, workers: int, home: Path) -> None:
    from infoflow.launcher.api import USER
    from infoflow.launcher.local import local_airflow

    click.echo("Starting Airflow...")
    paths = _paths(context, dumps)
    with local_airflow(home, port, workers, {"infoflow": paths}) as airflow:
        click.echo(
            f"Airflow is ready{f', with {workers} Celery workers' if workers else ''}. Ctrl-C stops it.\n"
            f"  Address:   {airflow.api.address}\n"
            f"  User:      {USER}\n"
            f"  Password:  {airflow.api.password}\n"
            f"  Dumps:     {paths['dumps']}\n"
            f"  Warehouse: {paths['warehouse']}\n"
            f"For Airflow's own commands: export AIRFLOW_HOME={shlex.quote(str(home))}"
        )
        while True:
            airflow.check()
            time.sleep(1)
