# A login node or a laptop, where other work needs the cores too.
format: 1
ranks-per-node: 1
binding: none
environment:
  OMP_WAIT_POLICY: passive
