"""The graph of columns, and the steps that can be recorded. steps.pyi lists them."""

from serrate._host.steps import *  # noqa: F403
