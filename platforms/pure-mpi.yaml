# One rank on every core.
format: 1
threads: 1
