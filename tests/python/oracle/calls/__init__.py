"""Draws calls of awkward's operations, each with the result that it should have."""

from oracle.calls import broadcasting, reducing, slicing, structure

OPERATIONS = (
    slicing.OPERATIONS | reducing.OPERATIONS | broadcasting.OPERATIONS | structure.OPERATIONS
)
"""By name, a function that takes a random generator and gives a `Call`."""
