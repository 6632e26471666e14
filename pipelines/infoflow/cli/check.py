from dataclasses import replace
from pathlib import Path

import click

from infoflow.cli._options import with_context
from infoflow.cli._output import plain, print_table
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.ingest.dumps import check_folder
from infoflow.ingest.survey import survey

WARNINGS_SHOWN = 10  # for each year


@click.command("check")
@click.argument("dumps", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--year", type=click.IntRange(1900, 2200), help="Look only at this year's dumps.")
@with_context
def command(context: Context, dumps: Path, year: int | None) -> None:
    """Say what a run would load and what looks wrong, without loading.

    Exits 2 if a file would stop the run. Of large news files and archives it reads only the start.
    """
    context = replace(context, dumps=dumps, year=str(year) if year else None)
    check_folder(context)
    groups = survey(context)
    rows = [
        (each.name, each.files, len(each.documents), each.rows, each.rejected, "a sample" if each.is_sampled else "all")
        for each in groups
        if each.files or each.documents
    ]
    print_table(["dump", "files", "documents", "rows", "rejected", "read"], rows, "A run would load")
    for group in groups:
        for warning in group.warnings[:WARNINGS_SHOWN]:
            click.echo(f"Warning: {plain(warning)}")
        if len(group.warnings) > WARNINGS_SHOWN:
            click.echo(f"Warning: {len(group.warnings) - WARNINGS_SHOWN:,} more in {group.name}.")
    if errors := [plain(error) for group in groups for error in group.errors]:
        raise InputError("A run would stop.\n" + "\n".join(errors))
    if not any(group.warnings for group in groups):
        click.echo("Nothing looks wrong.")
