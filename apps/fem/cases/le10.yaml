# NAFEMS LE10: a thick elliptic plate with a hole, under pressure from above.
# The published stress yy at D is -5.38e6. First make the mesh: gmsh -3 -order 2 le10.geo
mesh: le10.msh
physics: elasticity
material: {young: 210e9, poisson: 0.3}
boundaries:
  upper: {pressure: 1e6}
  DCDC: {uy: 0}
  ABAB: {ux: 0}
  BCBC: {ux: 0, uy: 0}
  midline: {uz: 0}
probes:
  D: [2, 0, 0.3]
