"""The exceptions of a solver."""


class Error(Exception):
    """An error that Muntin has latched, or a misuse of the package."""


class StaleView(Error):
    """A view was used after its memory may have moved."""


class TaskFailed(Exception):
    """Raised by a farm's kernel to fail its own task only, as mtn_task_fail does."""


class OutOfRange(Exception):
    """Raised by a kernel to have Newton's method try a shorter step: mtn_kernel_out_of_range."""


class Missing(SystemExit):
    """Ends a script with one line, and no traceback."""
