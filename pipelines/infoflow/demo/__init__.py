"""The synthetic sample that `infoflow demo` runs on. `make_dumps.py` writes `dumps/` from `sample.toml`."""

from pathlib import Path

DUMPS = Path(__file__).resolve().parent / "dumps"
