"""Cases made to fit a chosen solution, for nonlinear heat and for orthotropic and axisymmetric
elasticity."""
import numpy as np

ORTHOTROPIC = {"young": [9, 4, 2], "poisson": [0.3, 0.4, 0.2], "shear": [1.5, 0.7, 1.1]}
PLANES = [(0, 1), (1, 2), (0, 2)]


def moduli(material, thin=False):
    """The tensor between stress and displacement gradient, from the inverse of the compliance."""
    young, poisson = (np.broadcast_to(material[key], 3) for key in ("young", "poisson"))
    shear = material.get("shear", young / (2 + 2 * poisson))
    compliance, tensor, axes = np.diag(1 / young), np.zeros((3, 3, 3, 3)), 2 if thin else 3
    for (i, j), ratio, modulus in zip(PLANES, poisson, shear):
        compliance[i, j] = compliance[j, i] = -ratio / young[i]
        tensor[i, j, i, j] = tensor[i, j, j, i] = tensor[j, i, i, j] = tensor[j, i, j, i] = modulus
    for (i, j), modulus in np.ndenumerate(np.linalg.inv(compliance[:axes, :axes])):
        tensor[i, i, j, j] = modulus
    return tensor


def held_all_round(exact, material, force, **keys):
    return {"material": {**material, "body_force": force}, "exact": exact, "order": 1,
            "boundaries": {"*": dict(zip(("ux", "uy", "uz"), exact))}, **keys}


def orthotropic_wave(physics):
    axes = 3 if physics == "elasticity" else 2
    wave, size = np.array([1.3, -1.1, 0.9])[:axes], np.array([1, 0.5, -0.7])[:axes]
    sine = "sin(" + " + ".join(f"({k})*{axis}" for k, axis in zip(wave, "xyz")) + " + 0.4)"
    tensor = moduli(ORTHOTROPIC, physics == "plane-stress")[:axes, :axes, :axes, :axes]
    force = np.einsum("ijkl,j,k,l", tensor, wave, size, wave)
    return held_all_round([f"({a})*{sine}" for a in size], ORTHOTROPIC,
                          [f"({a})*{sine}" for a in force], physics=physics)


def turned_wave(material):
    """ux = x^3 sin y and uy = x^2 cos y, with x the radius. The normal strains are (3, -1, 1)
    x^2 sin y, and the shear strain is (x^3 + 2x) cos y."""
    tensor = moduli(material)
    radial, axial, hoop = np.einsum("iijj,j->i", tensor, [3, -1, 1])
    shear = tensor[0, 1, 0, 1]
    force = [f"({shear}*(x^3 + 2*x) - ({3 * radial - hoop})*x)*sin(y)",
             f"-({shear}*(4*x^2 + 4) + ({axial})*x^2)*cos(y)"]
    return held_all_round(["x^3*sin(y)", "x^2*cos(y)"], material, force, physics="elasticity",
                          axisymmetric=True)


def nonlinear_wave(step):
    """T = sin(x + y/2 + t), with k = 2 + T and c = 2 + T^2."""
    exact, slope = "sin(x + y/2 + t)", "cos(x + y/2 + t)"
    source = f"(2 + {exact}^2)*{slope} - 1.25*({slope}^2 - (2 + {exact})*{exact})"
    return {"material": {"conductivity": "2 + T", "density": 1, "specific_heat": "2 + T^2",
                         "source": source},
            "boundaries": {"*": {"temperature": exact},
                           2: {"flux": f"-(2 + T)*{slope}"}},
            "initial": exact, "exact": exact, "time": {"end": 0.5, "step": step}}
