"""Sentences, tokens and figures: the only place that splits text."""
