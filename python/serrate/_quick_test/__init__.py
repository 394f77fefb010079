"""The quick test against awkward's own code, for releases that Serrate has not seen."""

from serrate._quick_test.hooks import hook_passes
from serrate._quick_test.kernels import test_kernels

__all__ = ["hook_passes", "test_kernels"]
