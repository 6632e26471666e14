"""Finds `sql/`, `expectations/` and `dags/`: inside the package in a wheel, at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1]

SQL = _ROOT / "sql"
EXPECTATIONS = _ROOT / "expectations"
DAGS = _ROOT / "dags"


def stage_sql(name: str) -> str:
    return (SQL / "stages" / f"{name}.sql").read_text(encoding="utf-8")
