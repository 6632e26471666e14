"""Pairs, the evidence that they share, and the features made from it."""
