"""What the benchmarks of the sparse solvers share."""
