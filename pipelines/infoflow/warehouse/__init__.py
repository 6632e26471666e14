"""Files, manifest, ledger and publishing. Knows nothing about finance."""
