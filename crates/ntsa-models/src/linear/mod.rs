//! Linear models with level, trend and season.
