mesh: square.msh
physics: heat
material: {conductivity: 1, density: 1, specific_heat: 1}
boundaries: {"*": {film: 2, ambient: 0}}
initial: 1 + x
time: {end: 1, step: 0.01}
