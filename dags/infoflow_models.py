"""Retrains when the labels have changed, scores the pairs, and publishes the database and the reports.

Runs after `infoflow_features`, and on the schedule too, for the labels that annotators save in the web pages.
While an earlier DAG is at work, `start` skips the run, and another follows that work. `publish` runs even after
a failure, so that the failure is in `gate_results` and the reports.

Updates the asset `infoflow_published` when there are scans to read, which starts `infoflow_ocr`.
"""

from airflow.sdk import DAG
from infoflow_dags import flow, settings
from infoflow_dags.wiring import after, make_dag

dag: DAG = make_dag(flow.MODELS, __doc__, after(flow.FEATURES, cron=settings.SCHEDULE))
