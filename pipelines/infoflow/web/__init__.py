"""The web pages. They read the published file, and write only labels."""
