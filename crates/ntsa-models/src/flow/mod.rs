//! Models of smooth, finely sampled dynamics.
