"""Jobs that run until they are stopped, and how to stop them once they are under way."""
import os
import subprocess
import time
from pathlib import Path

HEAT = ["example-heat", "--size", "32", "--output", "none"]
ENDLESS = [*HEAT, "--r", 1e-4, "--steps", 10**12, "--checkpoint", "c.h5",
           "--checkpoint-every", 1000]
ASLEEP = ["--", "sh", "-c", "touch up; exec sleep 50"]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def status_after(number, words, sign, group=False):
    """The status of a job that gets the signal once it has made the file `sign`."""
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, start_new_session=group) as job:
        try:
            wait_until(lambda: job.poll() is not None or Path(sign).exists())
            if group:
                os.killpg(job.pid, number)
            else:
                job.send_signal(number)
            return job.wait(60)
        finally:
            job.kill()
