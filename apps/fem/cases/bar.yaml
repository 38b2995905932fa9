# A bar of length 1 whose conductivity doubles from its cold end to its warm one.
# The temperature is sqrt(1 + 3x) - 1. A table would do as well: {T: [[0, 1], [1, 2]]}
mesh: t3.msh
scale: 10
physics: heat
material: {conductivity: 1 + T}
boundaries:
  cold: {temperature: 0}
  driven: {temperature: 1}
probes:
  middle: [0.5]
