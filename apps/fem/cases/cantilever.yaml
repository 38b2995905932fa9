# A slender steel rod that is clamped at one end. First make the mesh: gmsh -3 cantilever.geo
# Beam theory gives 8.3551, 52.361 and 146.61 cycles a second, each in two directions.
mesh: cantilever.msh
physics: elasticity
material: {young: 210e9, poisson: 0.3, density: 7850}
boundaries:
  clamped: {fixed: true}
modes: 6
