"""Runs the expectation suites and writes their reports."""
