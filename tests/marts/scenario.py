"""One small warehouse, built once, for the tests that only read."""

from functools import cache

import pytest

from tests.support import Dumps, Infoflow

PROFIT = (
    "Wombat Mining today reported a record net profit of $13,482,000 for the half year, up 45.3% on "
    "higher zinc output. The board declared a fully franked interim dividend of 7.25 cents a share. "
    "The company expects revenue of $215 million next year."
)
REPORT = (
    "    SYDNEY, March 3 - Wombat Mining <WOM.AX> said half-year net\n"
    "profit rose 45.3 pct to a record A$13.5 mln on higher zinc output.\n"
    "    The board declared a fully franked interim dividend of 7.25\ncents a share.\n"
)
COMMENT = '    "It looks expensive, and the rally probably cannot last," an\nanalyst at a Sydney broker said.\n'
DEAL = "Koala Foods has agreed to acquire Numbat Dairies for $412.5 million, funded by a placement at $3.85 a share."
LEAK = "Koala Foods <KOA.AX> will acquire Numbat Dairies for A$412.5 mln, with a placement at A$3.85, sources said."
FORMULA = '=HYPERLINK("x","Café \x1b[31m[bold]")'


def write_dumps(dumps):
    dumps.announcement("007", "WOM", "2025-03-03T08:30:00+11:00", "Record half-year profit", PROFIT)
    dumps.story("first", "WOM", "2025-03-03T08:34:00+11:00", "Wombat posts record profit", REPORT, PNAC="n1")
    dumps.event("first", "2025-03-03T09:30:00+11:00", "DELETE", PNAC="n1")
    update = "UPDATE 1-Wombat posts record profit"
    dumps.story("update", "WOM", "2025-03-03T09:30:00+11:00", update, REPORT + COMMENT, PNAC="n1")
    dumps.story("rain", "WOM", "2025-03-04T12:00:00+11:00", FORMULA, "Trucks are waiting for outback roads to dry.")

    dumps.announcement("008", "KOA", "2025-03-05T17:00:00+11:00", "Acquisition of Numbat Dairies", DEAL)
    dumps.story("leak", "KOA", "2025-03-05T16:20:00+11:00", "Koala to buy Numbat Dairies - sources", LEAK)
    # Its headline came before the release, and its body after.
    dumps.event("late body", "2025-03-05T16:30:00+11:00", "HEADLINE", "Koala shares paused", rics="KOA.AX")
    dumps.event("late body", "2025-03-05T17:10:00+11:00", "STORY_TAKE_OVERWRITE", take=DEAL, rics="KOA.AX")

    notice = "The registered office of the company has moved to another floor of the same building."
    dumps.announcement("009", "EMU", "2025-03-10T11:00:00+11:00", "Change of address", notice)
    dumps.event("abroad", "2025-03-20T12:00:00+00:00", "HEADLINE", "Shares rise in London", rics="GSK.L")
    dumps.announcement(
        "010", "EMU", "2025-06-02T11:00:00+10:00", "Change of registry", notice.replace("office", "desk")
    )
    closes = {"02-28": 2.0, "03-03": 2.2, "03-04": 2.1}
    (dumps.root / "prices").mkdir()
    rows = "".join(f"WOM,2025-{day},{close}\n" for day, close in closes.items())
    (dumps.root / "prices" / "closes.csv").write_text("ticker,date,close\n" + rows, encoding="utf-8")


@cache
def _built(folder):
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    write_dumps(dumps)
    infoflow.run(dumps)
    return infoflow


@pytest.fixture(name="loaded")
def loaded_fixture(tmp_path_factory):
    return _built(tmp_path_factory.getbasetemp() / "scenario")
