"""Small dumps for the tests of the DAGs, and what a real Airflow did with them."""

from importlib.util import find_spec

import psutil

from tests.extract.pdfs import SLIP, pdf, picture_of, scan_of
from tests.support import Infoflow, need

PROFIT = "Wombat Mining today reported a record net profit of ${amount},500,000 for the year on higher zinc output."
STORY = "Wombat Mining <WOM.AX> said net profit rose to a record A${amount}.5 mln on higher zinc output."


def need_airflow():
    need(find_spec("airflow"), "Airflow (the `airflow` extra)")


def add_news(dumps, day, amount):
    """An announcement `aAMOUNT` and the story `sAMOUNT` that reports it."""
    dumps.announcement(f"a{amount}", "WOM", f"{day}T10:00:00+10:00", "Profit", pdf=pdf(PROFIT.format(amount=amount)))
    dumps.story(f"s{amount}", "WOM", f"{day}T10:05:00+10:00", "Wombat posts profit", STORY.format(amount=amount))


def add_scan(dumps, name, ticker, day):
    scan = scan_of([picture_of(PROFIT.format(amount=40), SLIP)])
    dumps.announcement(name, ticker, f"{day}T11:00:00+10:00", "Faxed notice", pdf=scan)


def add_unreadable_year(dumps, year):
    """Its coverage gate fails."""
    for number in range(30):
        dumps.announcement(f"bad{number}", "WOM", f"{year}-06-03T10:00:00+10:00", "Notice", pdf=b"not a PDF")


def by_command_line(dumps, folder, status=0):
    direct = Infoflow(folder / "direct")
    direct.run(dumps, status=status)
    return direct


def tasks(airflow, query=""):
    found = []
    while page := airflow.api(f"dags/~/dagRuns/~/taskInstances?limit=100&offset={len(found)}&{query}")[
        "task_instances"
    ]:
        found += page
    return found


def listening(process):
    """The addresses on which a process and its descendants take connections."""
    family = {process.pid, *(child.pid for child in process.children(recursive=True))}
    sockets = [each for each in psutil.net_connections() if each.pid in family]
    return {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}
