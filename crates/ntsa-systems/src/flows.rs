//! Ordinary differential equations. Each rule gives the velocity.

use libm::sin;

use crate::model::{Dynamics::Flow, Spec};

const XYZ: [&str; 3] = ["x", "y", "z"];

/// The velocity of (sin ωt, cos ωt). The radial term keeps long runs on the unit circle.
fn rotor(s: f64, c: f64, omega: f64) -> [f64; 2] {
    let pull = 1.0 - (s * s + c * c).sqrt();
    [omega * c + pull * s, -omega * s + pull * c]
}

pub(crate) const LORENZ: Spec<3, 3> = Spec {
    variables: XYZ,
    parameters: [("sigma", 10.0), ("rho", 28.0), ("beta", 8.0 / 3.0)],
    start: [1.0, 1.0, 1.0],
    dynamics: Flow(0.02, |[x, y, z], [sigma, rho, beta]| {
        [sigma * (y - x), x * (rho - z) - y, x * y - beta * z]
    }),
};

pub(crate) const ROSSLER: Spec<3, 3> = Spec {
    variables: XYZ,
    parameters: [("a", 0.2), ("b", 0.2), ("c", 5.7)],
    start: [-9.0, 0.0, 0.0],
    dynamics: Flow(0.2, |[x, y, z], [a, b, c]| [-y - z, x + a * y, b + z * (x - c)]),
};

pub(crate) const CHEN: Spec<3, 3> = Spec {
    variables: XYZ,
    parameters: [("a", 35.0), ("b", 3.0), ("c", 28.0)],
    start: [-10.0, 0.0, 37.0],
    dynamics: Flow(0.02, |[x, y, z], [a, b, c]| [a * (y - x), (c - a - z) * x + c * y, x * y - b * z]),
};

pub(crate) const CHUA: Spec<3, 4> = Spec {
    variables: XYZ,
    parameters: [("alpha", 9.0), ("beta", 100.0 / 7.0), ("m0", -8.0 / 7.0), ("m1", -5.0 / 7.0)],
    start: [0.0, 0.0, 0.6],
    dynamics: Flow(0.07, |[x, y, z], [alpha, beta, m0, m1]| {
        let diode = m1 * x + (m0 - m1) * x.clamp(-1.0, 1.0);
        [alpha * (y - x - diode), x - y + z, -beta * y]
    }),
};

pub(crate) const HALVORSEN: Spec<3, 1> = Spec {
    variables: XYZ,
    parameters: [("a", 1.27)],
    start: [-5.0, 0.0, 0.0],
    dynamics: Flow(0.05, |[x, y, z], [a]| {
        [(x, y, z), (y, z, x), (z, x, y)].map(|(x, y, z)| -a * x - 4.0 * (y + z) - y * y)
    }),
};

pub(crate) const THOMAS: Spec<3, 1> = Spec {
    variables: XYZ,
    parameters: [("b", 0.18)],
    start: [0.1, 0.0, 0.0],
    dynamics: Flow(0.6, |[x, y, z], [b]| [sin(y) - b * x, sin(z) - b * y, sin(x) - b * z]),
};

pub(crate) const RUCKLIDGE: Spec<3, 2> = Spec {
    variables: XYZ,
    parameters: [("kappa", 2.0), ("lambda", 6.7)],
    start: [1.0, 0.0, 4.5],
    dynamics: Flow(0.15, |[x, y, z], [kappa, lambda]| [-kappa * x + (lambda - z) * y, x, y * y - z]),
};

pub(crate) const SHIMIZU_MORIOKA: Spec<3, 2> = Spec {
    variables: XYZ,
    parameters: [("a", 0.75), ("b", 0.45)],
    start: [0.1, 0.1, 0.1],
    dynamics: Flow(0.3, |[x, y, z], [a, b]| [y, x * (1.0 - z) - a * y, x * x - b * z]),
};

pub(crate) const LORENZ84: Spec<3, 4> = Spec {
    variables: XYZ,
    parameters: [("a", 0.25), ("b", 4.0), ("f", 8.0), ("g", 1.0)],
    start: [1.0, 1.0, 1.0],
    dynamics: Flow(0.05, |[x, y, z], [a, b, f, g]| {
        [a * (f - x) - y * y - z * z, x * y - b * x * z - y + g, b * x * y + x * z - z]
    }),
};

pub(crate) const SPROTT_B: Spec<3, 1> = Spec {
    variables: XYZ,
    parameters: [("a", 1.0)],
    start: [0.05, 0.05, 0.05],
    dynamics: Flow(0.2, |[x, y, z], [a]| [y * z, x - y, a - x * y]),
};

pub(crate) const SPROTT_F: Spec<3, 1> = Spec {
    variables: XYZ,
    parameters: [("a", 0.5)],
    start: [0.05, 0.05, 0.05],
    dynamics: Flow(0.2, |[x, y, z], [a]| [y + z, a * y - x, x * x - z]),
};

pub(crate) const DUFFING: Spec<4, 3> = Spec {
    variables: ["x", "v", "cos", "sin"],
    parameters: [("damping", 0.25), ("force", 0.4), ("omega", 1.0)],
    start: [0.2, 0.0, 1.0, 0.0],
    dynamics: Flow(0.2, |[x, v, c, s], [damping, force, omega]| {
        let [ds, dc] = rotor(s, c, omega);
        [v, x - x * x * x - damping * v + force * c, dc, ds]
    }),
};

pub(crate) const HASTINGS_POWELL: Spec<3, 6> = Spec {
    variables: XYZ,
    parameters: [("a1", 5.0), ("b1", 3.0), ("a2", 0.1), ("b2", 2.0), ("d1", 0.4), ("d2", 0.01)],
    start: [0.8, 0.2, 8.0],
    dynamics: Flow(1.0, |[x, y, z], [a1, b1, a2, b2, d1, d2]| {
        let grazing = a1 * x * y / (1.0 + b1 * x);
        let predation = a2 * y * z / (1.0 + b2 * y);
        [x * (1.0 - x) - grazing, grazing - predation - d1 * y, predation - d2 * z]
    }),
};

pub(crate) const VAN_DER_POL: Spec<2, 1> = Spec {
    variables: ["x", "v"],
    parameters: [("mu", 1.0)],
    start: [2.0, 0.0],
    dynamics: Flow(0.2, |[x, v], [mu]| [v, mu * (1.0 - x * x) * v - x]),
};

pub(crate) const SINE: Spec<2, 1> = Spec {
    variables: ["sin", "cos"],
    parameters: [("omega", 1.0)],
    start: [0.0, 1.0],
    dynamics: Flow(0.2, |[s, c], [omega]| rotor(s, c, omega)),
};

// (x, y) is the sum of the two rotors, so that the first variable alone shows both frequencies.
pub(crate) const TWO_TORUS: Spec<4, 2> = Spec {
    variables: ["x", "y", "sin2", "cos2"],
    parameters: [("omega1", 1.0), ("omega2", 0.618_033_988_749_894_9)],
    start: [0.0, 2.0, 0.0, 1.0],
    dynamics: Flow(0.2, |[x, y, s, c], [omega1, omega2]| {
        let [dx, dy] = rotor(x - s, y - c, omega1);
        let [ds, dc] = rotor(s, c, omega2);
        [dx + ds, dy + dc, ds, dc]
    }),
};
