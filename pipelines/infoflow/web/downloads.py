from itertools import chain

import duckdb
from flask import Response

from infoflow.export import csv_chunks


def csv_download(result: duckdb.DuckDBPyRelation, name: str) -> Response:
    """Streamed, with the byte-order mark without which Excel misreads UTF-8."""
    disposition = {"Content-Disposition": f"attachment; filename={name}.csv"}
    return Response(chain("\N{BYTE ORDER MARK}", csv_chunks(result)), mimetype="text/csv", headers=disposition)
