"""People's judgements of pairs: the only data that cannot be rebuilt."""
