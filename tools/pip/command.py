#!python
"""The muntin command as pip installs it: it starts the one in the package, with this Python."""
import os
import signal
import sys
from importlib.metadata import distribution

command = str(distribution("muntin").locate_file("muntin/prefix/bin/muntin"))
os.environ.setdefault("MUNTIN_PYTHON", sys.executable)
for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these, and a job would too
    signal.signal(number, signal.SIG_DFL)
os.execv(command, [command, *sys.argv[1:]])
