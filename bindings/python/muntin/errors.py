"""The exceptions of a solver, and the message for a package that is missing."""
import importlib
from typing import Any


class Error(Exception):
    """An error that Muntin has latched, or a misuse of the package."""


class StaleView(Error):
    """A view was used after its memory may have moved."""


class TaskFailed(Exception):
    """Raised by a farm's kernel to fail its own task only, as mtn_task_fail does."""


class Missing(SystemExit):
    """Ends a script with one line, and no traceback."""


def need(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise Missing(f"muntin: this needs the Python package {package}; run "
                      f"`pip install {package}`, or `apt install python3-{package}`") from None
