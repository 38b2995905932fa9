format: 1
hosts: [laptop]
programs:
  example-heat:
    transport: auto
    ranks-per-node: 2
    threads: 1
collectives:
  '1x2':
    broadcast:
      '0': two-level
      '16384': native
      '16777216': auto
    reduce:
      '0': two-level
      '16777216': auto
    allreduce:
      '0': two-level
      '4096': pipelined
      '16384': two-level
      '65536': native
      '4194304': pipelined
      '16777216': auto
    allgather:
      '0': pipelined
      '8388608': auto
    scatter:
      '0': pipelined
      '512': two-level
      '8192': pipelined
      '8388608': auto
    gather:
      '0': two-level
      '8388608': auto
