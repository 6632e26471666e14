"""Turns documents into text."""
