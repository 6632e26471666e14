import os


def age(warehouse, days):
    """As if that many days had passed, but for the database, whose time says whether it was replaced."""
    for path in warehouse.root.rglob("*"):
        if path != warehouse.database:
            then = path.stat().st_mtime - days * 86_400
            os.utime(path, (then, then))
