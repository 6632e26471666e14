"""The models that need PyTorch (the `neural` extra)."""
