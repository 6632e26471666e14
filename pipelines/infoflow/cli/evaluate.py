import sys

import click

from infoflow.cli._options import with_context
from infoflow.cli._output import GATE_FAILED, print_failures, print_table
from infoflow.context import Context
from infoflow.evaluation.stage import QUICK_STAGE, STAGE
from infoflow.labels import stage as labels
from infoflow.runner import run_stage
from infoflow.stages import TABLES, publish_changes
from infoflow.warehouse.database import open_published
from infoflow.warehouse.tasks import WHOLE

SCORES = """
    select upper(task) as task, system, pairs, positives,
        printf('%.1f', 100 * precision) as precision, printf('%.1f', 100 * recall) as recall,
        printf('%.1f', 100 * f_score) as f, printf('%.1f-%.1f', 100 * f_low, 100 * f_high) as "95% interval",
        printf('%.3f', calibration_error) as ece
    from evaluation_scores where experiment = '{}'
"""
SECTIONS = {
    "Corpus (Tables 1 and 2)": """
        select source, year, documents, printf('%.1f%%', 100 * coverage) as with_text, labelled_documents as labelled
        from evaluation_corpus
    """,
    "Agreement (Table 4)": """
        select upper(task) as task, annotators, printf('%.2f', kappa) as kappa from evaluation_kappa
    """,
    "Cross-validation (Table 7)": SCORES.format("cross_validation"),
    "Held out (Table 9)": SCORES.format("held_out"),
}


@click.command("evaluate")
@click.option("--quick", is_flag=True, help="Leave out the subtractive analysis and the learning curve.")
@with_context
def command(context: Context, quick: bool) -> None:
    """Run the paper's experiments on the warehouse's labels."""
    open_published(context.warehouse).close()  # refuses a folder that holds no warehouse
    run_stage(context, labels.STAGE, TABLES)  # labels made in the web pages since the last run count too
    run_stage(context, QUICK_STAGE if quick else STAGE, TABLES)
    publish_changes(context)
    if context.warehouse.manifest().partition(STAGE.name, WHOLE).held_by is None:
        _show(context)
    if print_failures(context.warehouse):
        sys.exit(GATE_FAILED)


def _show(context: Context) -> None:
    from infoflow.evaluation.report import write_report
    from infoflow.quality.reports import write_reports

    path = write_report(context.warehouse)
    write_reports(context.warehouse)  # whose index links to it
    with open_published(context.warehouse) as connection:
        for title, query in SECTIONS.items():
            found = connection.sql(query)
            if rows := found.fetchall():
                print_table(found.columns, rows, title)
        for (note,) in connection.sql("select note from evaluation_notes").fetchall():
            click.echo(note)
    click.echo(f"\nReport: {path}\nTables: evaluation_* in {context.warehouse.database}")
