# One rank in every NUMA domain, so that no thread reaches for far memory.
format: 1
ranks-per-numa: 1
binding: cores
