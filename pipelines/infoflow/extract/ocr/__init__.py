"""Reads scanned and garbled documents from their pictures."""
