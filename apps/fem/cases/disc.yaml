# A thin steel disc of radius 0.2 that spins at 1000 radians a second.
# The radial and hoop stresses at its centre are (3 + 0.3) 7850 1000^2 0.2^2 / 8 = 129.525e6.
mesh: disc.msh
scale: 0.001
physics: elasticity
axisymmetric: true
material: {young: 210e9, poisson: 0.3, body_force: [7850 * 1000^2 * x, 0]}
boundaries:
  midplane: {uy: 0}
probes:
  centre: [0, 0]
