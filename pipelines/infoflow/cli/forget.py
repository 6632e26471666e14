import click

from infoflow import runner
from infoflow.cli._options import with_context
from infoflow.cli._output import plain
from infoflow.cli.run import run
from infoflow.context import Context
from infoflow.ingest.forget import forget
from infoflow.warehouse.ledger import now


@click.command("forget")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@with_context
def command(context: Context, paths: tuple[str, ...]) -> None:
    """Unload files or folders, and publish without them.

    PATH is a path within the dumps, such as rna/2005/2005-03.csv or asx/2005. Take it out of the dumps too, or the
    next run loads it again. The judgements of a labels file are withdrawn.
    """
    started_at = now()
    forgotten = forget(context.warehouse, paths)
    runner.record_stage(context, "forget", started_at, 0, len(forgotten))
    for name in forgotten:
        click.echo(f"Forgot {plain(name)}")
    run(context)
