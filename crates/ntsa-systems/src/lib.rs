//! Chaotic maps, flows and seeded noises for testing time-series methods
