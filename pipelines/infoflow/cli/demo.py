import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import click

from infoflow.cli._options import with_context
from infoflow.cli._output import GATE_FAILED, print_failures, print_table
from infoflow.config import Config
from infoflow.context import Context
from infoflow.demo import DUMPS
from infoflow.errors import InputError
from infoflow.ingest.tables import INPUT_FILES
from infoflow.stages import run_all
from infoflow.warehouse.database import open_published
from infoflow.warehouse.store import Warehouse

SYNTHETIC = "The sample is synthetic: its companies are fictional, and a language model wrote its texts and labels."
HELPERS = r"""
    create temp view found as
    select announcement_id, story_id, array_to_string(pairs.tickers, ' ') as ticker, lag_seconds, released_at,
        announcements.title as announcement, stories.title as story, is_back, is_anly,
        case
            when abs(lag_seconds) < 120 then abs(lag_seconds) || ' s'
            when abs(lag_seconds) < 7200 then abs(lag_seconds) // 60 || ' min'
            else round(abs(lag_seconds) / 3600, 1) || ' h'
        end as gap
    from pair_scores join pairs using (announcement_id, story_id)
    join announcements using (announcement_id) join stories using (story_id)
    where is_link;

    create temp macro with_unit(prose, first, last) as
        regexp_extract(prose[:first], 'A?\$$') || prose[first + 1:last]
        || regexp_replace(regexp_extract(prose[last + 1:], '^(%|\s+([mb]illion|percent|cents))'), '\s+', ' ')
"""
TOTALS = """
    select (select count(*) from announcements), (select count(*) from stories), count(*), count_if(is_link),
        (select count_if(outcome = 'passed') from gate_results where is_latest)
    from pair_scores
"""
FINDINGS = {
    "How fast the news had it": """
        select ticker, announcement, story as "first story", gap as "after" from found
        qualify row_number() over (partition by announcement_id order by lag_seconds) = 1 and lag_seconds >= 0
        order by lag_seconds limit 5
    """,
    "Stories that came before their announcement": """
        select ticker, announcement, story, gap as "before" from found where lag_seconds < 0 order by lag_seconds
    """,
    "Stories that added something": """
        select ticker, story, concat_ws(', ', if(is_back, 'background', null), if(is_anly, 'analysis', null)) as added
        from found where is_back or is_anly order by is_back and is_anly desc, released_at, lag_seconds limit 4
    """,
    "Figures that flowed, matched by value": """
        select distinct on (announcement_id) ticker, with_unit(text, announcement_start, announcement_end) as announced,
            with_unit(body, story_start, story_end) as reported, if(is_exact, 'exactly', 'rounded') as given,
            if(is_claim, 'a claim about the future', 'a fact') as kind
        from found join figure_matches using (announcement_id, story_id)
        join announcement_texts using (announcement_id) join stories using (story_id)
        join numerals on source = 'announcement' and document_id = announcement_id and part = announcement_part
            and offset_start = announcement_start
        where announcement_numeral != story_numeral and announcement_part = 'body' and story_part = 'body'
        order by announcement_id, is_claim and not is_exact desc, weight desc, announcement_start, reported limit 5
    """,
}
RICHEST_PAIR = "select announcement_id, story_id from found order by is_back and is_anly desc, released_at limit 1"


@click.command("demo", context_settings={"default_map": {"warehouse": "warehouse/demo"}})
@with_context
def command(context: Context) -> None:
    """Run everything on a bundled synthetic sample, and show what it found."""
    _refuse_other_data(context.warehouse)
    # An infoflow.toml that happens to be here describes the user's own dumps, not the sample.
    config = context.config if click.get_current_context().params["config"] else Config()
    click.echo(SYNTHETIC)
    run_all(replace(context, dumps=DUMPS, config=config))
    _print_summary(context.warehouse)
    if print_failures(context.warehouse):
        sys.exit(GATE_FAILED)


def _refuse_other_data(warehouse: Warehouse) -> None:
    loaded = warehouse.scan(INPUT_FILES, warehouse.manifest().files(INPUT_FILES.name)).collect()["file"]
    if other := next((name for name in loaded if not (DUMPS / name).exists()), None):
        raise InputError(
            f"{warehouse.root} holds other data ({other}), and the demo would mix fictional companies into it. "
            "Give --warehouse a new folder."
        )


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _print_summary(warehouse: Warehouse) -> None:
    with open_published(warehouse) as connection:
        connection.execute(HELPERS)
        announcements, stories, pairs, links, passed = connection.sql(TOTALS).fetchall()[0]
        click.echo(f"\nRead {announcements} announcements and {stories} news stories, which make {pairs} pairs.")
        click.echo(f"In {links or 0} pairs the story carries the announcement. {passed} expectations passed.\n")
        for title, query in FINDINGS.items():
            found = connection.sql(query)
            if rows := found.fetchall():
                print_table(found.columns, rows, title)
        examples = connection.sql(RICHEST_PAIR).fetchall()

    click.echo(f"{SYNTHETIC}\nIt shows how infoflow works, and is no evidence of accuracy.\n")
    click.echo(f"Database: {warehouse.database}\nReports:  {warehouse.reports / 'index.html'}\nSample:   {DUMPS}\n")
    # `make demo` runs the command from an environment that is not on the PATH.
    started = Path(sys.argv[0])
    program = (
        shlex.quote(_short(started)) if started.name == "infoflow" and not shutil.which("infoflow") else "infoflow"
    )
    click.echo("Try next:")
    for step in ("serve", *(f"explain {a} {s}" for a, s in examples), 'query "from text_coverage"', "audit"):
        click.echo(f"  {program} {step} --warehouse {shlex.quote(_short(warehouse.root))}")
    click.echo(f"  {program} run YOUR_DUMPS")
