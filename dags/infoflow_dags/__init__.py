"""What the infoflow DAGs share. Imports Airflow and never infoflow, which may be in another environment."""
