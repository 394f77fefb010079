"""Random programs of awkward's operations, which must do the same fused and unfused."""
