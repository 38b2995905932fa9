# Poisson's equation on the unit cube, for muntin-fem solve with --mesh.
physics: heat
material: {conductivity: 1, source: 1}
boundaries:
  "*": {temperature: 0}
tolerance: 1e-8
