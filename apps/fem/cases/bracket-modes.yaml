# The lowest modes of the bracket of bracket-heat.yaml, whose steel softens as it warms.
mesh: bracket.msh
scale: 0.001
physics: elasticity
modes: 6
temperature: {from: bracket-heat.vtkhdf}
material: {young: 210e9 - 6e7 * (T - 20), poisson: 0.3, density: 7850}
boundaries:
  bolt: {fixed: true}
  wall: {ux: 0}
