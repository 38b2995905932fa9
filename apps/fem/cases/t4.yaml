# NAFEMS T4: a plate with one hot edge, one insulated, and two cooled by convection.
# The converged temperature at E is 18.254.
mesh: t4.msh
physics: heat
materials:
  plate: {conductivity: 52}
boundaries:
  hot: {temperature: 100}
  cooled: {film: 750, ambient: 0}
probes:
  E: [0.6, 0.2]
