"""Recall and false alarms of the mart `early_stories`, on a folder of dumps with LINK labels.

    python -m tests.benchmarks.surveillance DATA_FOLDER [--warehouse DIR]

As released, the leaks are the labelled links whose story came before the minute of release. Those are few, so the
mart is also run as if every release had been a day late, which turns ordinary reports into leaks that cite no source.
"""

import tempfile
from pathlib import Path

import click
from scipy.stats import binomtest

from infoflow.warehouse.catalog import catalog
from infoflow.warehouse.database import open_published
from tests.support import Dumps, Infoflow

DELAYS = {"As released": 0, "Every release a day late": 24}
JUDGED = """
    select l.is_link, e.story_id is not null as is_flagged
    from majority_labels as l
    join announcements as a using (announcement_id)
    join stories as s using (story_id)
    left join ({mart}) as e using (announcement_id, story_id)
    where s.published_at < date_trunc('minute', a.released_at) and l.is_link is not null
"""


def rate(flags):
    if not flags:
        return "none to judge"
    low, high = binomtest(sum(flags), len(flags)).proportion_ci(method="wilson")
    return f"{sum(flags)} of {len(flags)}, {sum(flags) / len(flags):.0%} (95% interval {low:.0%} to {high:.0%})"


def delay_releases(connection, hours):
    """The evidence does not depend on lag, so only the times need change."""
    connection.execute(f"""
        create or replace temporary table announcements as
        select * replace (released_at + to_hours({hours}) as released_at) from infoflow.main.announcements
    """)


@click.command(help=__doc__)
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--warehouse", type=click.Path(file_okay=False, path_type=Path), help="Keep the warehouse here.")
def main(data_folder, warehouse):
    (mart,) = (table.query for table in catalog() if table.name == "early_stories")
    with tempfile.TemporaryDirectory() as folder:
        infoflow = Infoflow(warehouse or folder)
        infoflow.run(Dumps(data_folder))
        with open_published(infoflow.warehouse) as connection:
            for name, hours in DELAYS.items():
                delay_releases(connection, hours)
                rows = connection.execute(JUDGED.replace("{mart}", mart)).fetchall()
                click.echo(name)
                click.echo(f"  recall:       {rate([flagged for is_link, flagged in rows if is_link])}")
                click.echo(f"  false alarms: {rate([flagged for is_link, flagged in rows if not is_link])}")


if __name__ == "__main__":
    main()
