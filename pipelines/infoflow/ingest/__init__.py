"""Reads the dumps: one reader for each layout, each giving the same rows."""
