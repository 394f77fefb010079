"""Records the operations of awkward within a scope, and runs them as plans.

docs/fusion.md says what a scope promises, and docs/contributing/architecture.md how this package is
laid out.
"""
