import click

from infoflow.cli._options import with_context
from infoflow.cli._output import print_failures, print_table
from infoflow.context import Context
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

SECTIONS = {
    "Loaded, and text coverage": """
        select source, year, documents, with_text, printf('%.1f%%', 100 * coverage) as coverage
        from text_coverage order by all
    """,
    "Scores": """
        select count(*) as pairs, count_if(is_link) as link, count_if(is_first) as first,
            count_if(is_back) as back, count_if(is_anly) as anly, model_id
        from pair_scores group by model_id
    """,
    "Current model": """
        select task, scored_by, labelled_pairs, round(100 * f_score, 1) as out_of_fold_f
        from model_tasks
    """,
    "Gates": "select outcome, count(*) as expectations from gate_results where is_latest group by all order by all",
    "Warnings": """
        select gate, partition, description as expected, observed, threshold
        from gate_results where is_latest and outcome in ('warned', 'waived') order by all
    """,
    "Rejected rows (all are in the table `rejects`)": """
        select file, count(*) as rejected, min(line) as first_line, arg_min(reason, line) as first_reason
        from rejects group by file order by file limit 10
    """,
}


@click.command("status")
@with_context
def command(context: Context) -> None:
    """Show what is loaded, text coverage, the last gates and the current models."""
    print_status(context.warehouse)
    print_failures(context.warehouse)


def print_status(warehouse: Warehouse) -> None:
    with open_published(warehouse) as connection:
        for title, query in SECTIONS.items():
            found = connection.sql(query)
            if rows := found.fetchall():
                print_table(found.columns, rows, title)
    click.echo(f"Database: {warehouse.database}\nReports:  {warehouse.reports / 'index.html'}")
