mesh: square.msh
physics: plane-stress
material: {young: 1, poisson: 0.3, expansion: 0.01}
temperature: {from: newton.vtkhdf}
boundaries: {"*": {fixed: true}}
