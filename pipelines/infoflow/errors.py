class InputError(Exception):
    """Input or usage that the user must mend. The message names the cause."""
