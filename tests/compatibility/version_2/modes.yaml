mesh: square.msh
physics: plane-stress
material: {young: 1, poisson: 0.3, density: 1}
modes: 5
