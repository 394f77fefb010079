"""Hooks for the libraries whose methods reach below awkward's operations."""
