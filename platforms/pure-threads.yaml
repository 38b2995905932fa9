# One rank on every node, with a thread on every core.
format: 1
ranks-per-node: 1
