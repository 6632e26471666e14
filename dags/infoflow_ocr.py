"""Reads scanned announcements by OCR, once everything readable is published.

One run reads the scans that have candidate stories, and a second reads the rest once those are published.
OCR costs a thousand times more than text, so no other DAG waits for this one, and its tasks have the lowest
priority. Pause it to do without OCR for a while; finished shards are kept.

Updates the asset `infoflow_scans`, which starts `infoflow_features` on the recovered text.
"""

from airflow.sdk import DAG
from infoflow_dags import flow
from infoflow_dags.wiring import after, make_dag

dag: DAG = make_dag(flow.OCR, __doc__, after(flow.MODELS))
