"""What the benchmarks of whole apps share."""
