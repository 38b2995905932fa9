# The heated bracket of bracket-heat.yaml, with a load on its pin.
mesh: bracket.msh
scale: 0.001
physics: elasticity
temperature: {from: bracket-heat.vtkhdf}
reference_temperature: 20
material: {young: 210e9, poisson: 0.3, expansion: 12e-6}
boundaries:
  bolt: {fixed: true}
  wall: {ux: 0}
  pin: {force: [0, 0, -1000]}
probes:
  tip: [0.08, 0.02, 0.008]
