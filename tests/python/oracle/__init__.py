"""Holds awkward's operations against their meaning in plain Python, on every kind of layout."""
