import click

from infoflow.cli._options import with_context
from infoflow.cli._output import print_table
from infoflow.context import Context
from infoflow.errors import InputError
from infoflow.models.registry import Registry
from infoflow.models.train import current_model

COLUMNS = ["model", "current", "created", "task", "scored_by", "labelled_pairs", "out_of_fold_f", "decision"]


@click.command("models")
@with_context
def command(context: Context) -> None:
    """List the models of pairs in the registry, and why each became current.

    To go back to one, set `pin = "MODEL"` under [model] in the settings, and run again.
    """
    current = current_model(context.warehouse.manifest()).get("model_id")
    cards = Registry(context.warehouse).cards()
    if not cards:
        raise InputError(f"There is no model in {context.warehouse.root} yet. Run `infoflow run DUMPS`.")
    rows = []
    for card in cards:
        about = [card.model_id, "yes" if card.model_id == current else "", card.created_at[:16].replace("T", " ")]
        for task in card.tasks:
            f_score = None if task.f_score is None else f"{100 * task.f_score:.1f}"
            rows.append([*about, task.task, task.scored_by, task.labelled_pairs, f_score, task.decision])
            about = [""] * len(about)
    print_table(COLUMNS, rows)
