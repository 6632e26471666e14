import click

from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.warehouse.cleanup import KEEP_DAYS, clean


@click.command("clean")
@click.option(
    "--days",
    type=click.IntRange(min=1),
    default=KEEP_DAYS,
    show_default=True,
    help="Keep the files that were needed within this many days.",
)
@with_context
def command(context: Context, days: int) -> None:
    """Delete superseded files now, as every publish does.

    Labels, the ledger, and every model and score that was ever published stay.
    """
    if not context.warehouse.manifest().stages:
        raise InputError(f"Nothing is loaded in {context.warehouse.root}.")
    cleaned = clean(context.warehouse, days)
    if cleaned.was_put_off:
        click.echo("A stage is running, so nothing was deleted. The next publish cleans up.")
    else:
        click.echo(f"Deleted {cleaned.files:,} files ({cleaned.size_bytes / 1e6:,.1f} MB).")
