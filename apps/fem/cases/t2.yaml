# NAFEMS T2: a bar with one end held at 1000 K, and the other radiating to 300 K.
# The temperature at B is 927.004 K.
mesh: t3.msh
physics: heat
material: {conductivity: 55.6}
radiation: {constant: 5.670374419e-8, absolute_zero: 0}
boundaries:
  cold: {temperature: 1000}
  driven: {emissivity: 0.98, ambient: 300}
probes:
  B: [0.1]
