"""Tracks how information flows from stock-exchange announcements into news."""
