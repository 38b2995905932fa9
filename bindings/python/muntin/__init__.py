"""Muntin in Python: write a solver, or read its results with `muntin.open`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import open as open  # noqa: F401


def __getattr__(name: str) -> Any:
    """Loads each half on first use, so that neither needs the other's packages."""
    if name == "open":
        from . import results

        return results.open
    raise AttributeError(f"module 'muntin' has no attribute '{name}'")
