mesh: square.msh
physics: heat
material: {conductivity: 1 + T, density: 1, specific_heat: 1}
radiation: {constant: 1, absolute_zero: 0}
boundaries: {"*": {emissivity: 0.5, ambient: 0}}
initial: 1 + x
time: {end: 1}
probes: {middle: [0.5, 0.5]}
