import click

from infoflow.cli._options import with_context
from infoflow.context import Context
from infoflow.quality.gate import waive


@click.command("waive")
@click.argument("gate")
@click.argument("partition")
@click.argument("expectation")
@click.option("--by", "name", required=True, help="Who accepts the failure.")
@click.option("--reason", required=True, help="Why it is acceptable.")
@with_context
def command(context: Context, gate: str, partition: str, expectation: str, name: str, reason: str) -> None:
    """Accept one gate failure for one input, on the record."""
    waive(context.warehouse, gate, partition, expectation, name, reason)
    click.echo(f"Waived {expectation} for this version of {gate} {partition}. The next run publishes it.")
