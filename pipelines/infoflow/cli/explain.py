import dataclasses
import json

import click

from infoflow.cli._explanation import print_explanation
from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.explain import explain


@click.command("explain")
@click.argument("announcement")
@click.argument("story")
@click.option("--run", "run_id", metavar="ID", help="Explain the scores that this earlier run published.")
@click.option("--full", is_flag=True, help="Show all of a long announcement, and every reason.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
@with_context
def command(context: Context, announcement: str, story: str, run_id: str | None, full: bool, style: str) -> None:
    """Show why a pair got its scores: both texts, what they share, and what moved each score.

    ANNOUNCEMENT and STORY are ids, as in the table `links`.
    """
    explanation = explain(context.warehouse, announcement, story, run_id)
    if style == "json":
        click.echo(json.dumps(dataclasses.asdict(explanation), default=lambda instant: instant.isoformat()))
    else:
        print_explanation(explanation, context.config.exchange.zone, full)
