# A cluster whose jobs srun starts, with one rank in every NUMA domain.
format: 1
launcher: srun
ranks-per-numa: 1
binding: cores
