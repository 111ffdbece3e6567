//! Exact, vectorised k-nearest-neighbour search and pair counts with a Theiler window
