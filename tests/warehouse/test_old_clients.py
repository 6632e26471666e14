import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import need
from tests.warehouse.corpus import write_year

READ_ALL = """
import sys
sys.path.insert(0, sys.argv[1])
import duckdb
connection = duckdb.connect(sys.argv[2], read_only=True)
names = [name for (name,) in connection.execute("show tables").fetchall()]
print(duckdb.__version__, {name: len(connection.execute(f"from {name}").fetchall()) for name in sorted(names)})
"""


@pytest.mark.slow
def test_the_oldest_duckdb_1_client_reads_every_table_and_view(dumps, infoflow, tmp_path):
    uv = shutil.which("uv") or shutil.which("uv", path=Path(__file__).parents[2] / ".uv" / "bin")
    need(uv, "uv, to install DuckDB 1.0")
    install = [uv, "pip", "install", "--quiet", "--python", sys.executable, "--only-binary", ":all:", "--target"]
    need(subprocess.run([*install, tmp_path / "old", "duckdb==1.0.0"]).returncode == 0, "a wheel of DuckDB 1.0")
    write_year(dumps, 2024)
    infoflow.run(dumps)
    counts = {name: len(infoflow.query(f"from {name}")) for (name,) in sorted(infoflow.query("show tables"))}
    arguments = [sys.executable, "-c", READ_ALL, tmp_path / "old", infoflow.warehouse.database]
    assert subprocess.check_output(arguments, text=True).strip() == f"1.0.0 {counts}"
