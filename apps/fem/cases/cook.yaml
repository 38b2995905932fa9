# Cook's membrane: a tapered panel, clamped at one end and sheared at the other.
# The converged displacement y at the middle of the loaded edge is 23.96.
mesh: cook.msh
physics: plane-stress
material: {young: 1, poisson: 1/3}
boundaries:
  clamped: {fixed: true}
  loaded: {traction: [0, 1/16]}
probes:
  middle: [48, 52]
