"""Training, scoring and the registry."""
