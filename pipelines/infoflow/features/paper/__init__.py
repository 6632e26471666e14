"""The 20 feature families of Radford et al. (2009), Table 8.

A family's function gives `pair, value`: one row for each binary feature that a pair has. `pairs` numbers each `pair`,
and names its `announcement` and `story` by their numbers as documents.
"""
