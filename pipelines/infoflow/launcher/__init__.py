"""Starts a local Airflow with the DAGs. Airflow runs in child processes, and is never imported."""
