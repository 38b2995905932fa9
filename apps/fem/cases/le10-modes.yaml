# The ten lowest modes of the plate of le10.yaml. First make the mesh: gmsh -3 -order 2 le10.geo
mesh: le10.msh
physics: elasticity
modes: 10
material: {young: 210e9, poisson: 0.3, density: 7800}
boundaries:
  DCDC: {uy: 0}
  ABAB: {ux: 0}
  BCBC: {ux: 0, uy: 0}
  midline: {uz: 0}
