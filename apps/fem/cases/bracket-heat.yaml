# A hot pin warms the bracket, and the air and the wall cool it. First: gmsh -3 bracket.geo
# Solve this with --output bracket-heat.vtkhdf, in this folder, for the next two cases to read.
mesh: bracket.msh
scale: 0.001
material: {conductivity: 45}
boundaries:
  "*": {film: 25, ambient: 20}
  pin: {temperature: 200}
  wall: {film: 500, ambient: 20}
