"""Loads the ASX listings and extracts the text of their documents.

Each run takes whatever is new or changed under `asx/` in the dumps, with the labels, prices and universe.
A year in which a file is still being copied waits for a later run. To load one year only, trigger the DAG with
the parameter `year`.

Updates the asset `infoflow_announcements`, which starts `infoflow_features`.
"""

from airflow.sdk import DAG
from infoflow_dags import flow, settings
from infoflow_dags.wiring import YEAR, make_dag

dag: DAG = make_dag(flow.ASX, __doc__, settings.SCHEDULE, params={"year": YEAR})
