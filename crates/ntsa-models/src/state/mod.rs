//! The choice of a state, and a smooth map of it.
