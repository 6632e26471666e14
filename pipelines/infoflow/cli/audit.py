import sys
from collections.abc import Sequence
from pathlib import Path

import click

from infoflow.cli._options import with_context
from infoflow.cli._output import plain
from infoflow.context import Context

CHECK_FAILED = 1
ADVICE = {
    "pack": "Ask for the pack again, or write a new one with `infoflow audit`.",
    "warehouse": "Restore these from a copy. Those in data/, and the database, can be rebuilt: delete and run again.",
    "dumps": "If the dumps have moved, name their folder with --dumps.",
}


@click.command("audit")
@click.argument("action", type=click.Choice(["verify"]), required=False, metavar="[verify]")
@click.option(
    "--pack",
    "--out",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The pack's folder.  [default: audit, in the warehouse]",
)
@click.option(
    "--dumps",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    help="Where `verify` finds the input files.  [default: the folders that runs were given]",
)
@with_context
def command(context: Context, action: str | None, pack: Path | None, dumps: Sequence[Path]) -> None:
    """Write the auditor's pack, or with `verify` check its hashes.

    The pack is one folder that opens offline: runs, gates, Data Docs, the reconciliation of input rows, waivers,
    models and every score. `verify` names each file of the pack, the warehouse or the dumps that is changed or
    missing, and exits 1 if there is one.
    """
    if action and pack and not pack.exists():
        raise click.BadParameter(f"There is no folder {pack}.", param_hint="--pack")
    if dumps and not action:
        raise click.UsageError("--dumps goes with `infoflow audit verify`.")
    pack = pack or context.warehouse.root / "audit"
    if action:
        _verify(context, pack, dumps)
    else:
        from infoflow.audit.pack import write_pack

        write_pack(context.warehouse, pack)
        click.echo(f"Wrote the pack. Send the whole folder, and open {pack / 'index.html'}")


def _verify(context: Context, pack: Path, dumps: Sequence[Path]) -> None:
    from infoflow.audit.verify import verify

    is_sound = True
    for checked in verify(context.warehouse, pack, dumps):
        verdict = f"{len(checked.faults):,} not as recorded" if checked.faults else "all as recorded"
        click.echo(f"{checked.subject}: {checked.files:,} files checked, {verdict}")
        for fault, file in checked.faults:
            click.echo(f"  {fault}: {plain(file)}")
        if checked.faults:
            click.echo(f"  {ADVICE[checked.subject]}")
            is_sound = False
    if not is_sound:
        sys.exit(CHECK_FAILED)
