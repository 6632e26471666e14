"""Tells claims from facts among numerals."""
