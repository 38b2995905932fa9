# NAFEMS LE1: an elliptic membrane with a hole, pulled outward on its rim.
# The published stress yy at D is 92.7e6.
mesh: le1.msh
physics: plane-stress
material: {young: 210e9, poisson: 0.3}
boundaries:
  AB: {ux: 0}
  CD: {uy: 0}
  outer: {pressure: -10e6}
probes:
  D: [2, 0]
