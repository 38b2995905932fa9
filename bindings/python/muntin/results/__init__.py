"""Results as NumPy arrays, with their coordinates and times."""

from .model import Field, Result
from .series import Series, open

__all__ = ["Field", "Result", "Series", "open"]
