"""Writes the expectation reports under `reports/`."""

import jinja2

from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.store import Warehouse

LATEST = """
    select gate, partition, gate_results.* from gate_results join validations using (validation_id)
    where validation_id in (select max(validation_id) from validations group by gate, partition)
"""


def write_reports(warehouse: Warehouse) -> None:
    templates = jinja2.Environment(loader=jinja2.PackageLoader("infoflow.quality"), autoescape=True)
    page = templates.get_template("index.html").render(results=Ledger(warehouse).rows(LATEST))
    warehouse.write_text(warehouse.reports / "index.html", page)
