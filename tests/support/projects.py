"""Builds and runs a user's project."""
import json
import os
import subprocess

from launch import ROOT

HEAT = ROOT / "examples" / "heat.c"
SMALL = ["--size", "64", "--steps", "10", "--output", "none"]


def call(*words, **options):
    """What a command that must succeed prints."""
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, *options):
    call("cmake", "-G", "Ninja", "-S", folder, "-B", folder / "build", *options)
    call("cmake", "--build", folder / "build", "--parallel", len(os.sched_getaffinity(0)))
    return folder / "build"


def digest_of(*command):
    return json.loads(call(*command, *SMALL, "--json"))["digest"]
