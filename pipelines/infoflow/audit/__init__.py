"""The auditor's pack, and the check of its hashes."""
