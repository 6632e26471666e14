"""Pairs announcements with stories, builds their evidence and features, and tells claims from facts.

Runs when either source has loaded, or OCR has read some scans. If the other source is still loading, `start`
skips the run, and that source starts another when it ends.

Updates the asset `infoflow_features`, which starts `infoflow_models`.
"""

from airflow.sdk import DAG
from infoflow_dags import flow
from infoflow_dags.wiring import after, make_dag

dag: DAG = make_dag(flow.FEATURES, __doc__, after(flow.ASX, flow.RNA, flow.OCR))
