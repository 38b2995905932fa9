# NAFEMS T3: a bar with one end held at 0 and the other following a sine in time.
# The temperature at B is 36.603 at the end.
mesh: t3.msh
physics: heat
material: {conductivity: 35, density: 7200, specific_heat: 440.5}
boundaries:
  cold: {temperature: 0}
  driven: {temperature: 100 * sin(pi * t / 40)}
initial: 0
time: {end: 32, step: 0.1}
probes:
  B: [0.08]
