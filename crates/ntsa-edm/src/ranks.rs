//! The ranks behind Spearman's correlation.
//!
//! Plainly, one would sort positions by the values that they point to. Bare integers sort several times as
//! fast, so each position is packed under the leading bits of its value, and only the runs that agree in those
//! bits are compared in full.

use rayon::prelude::*;

/// Fewer values sort faster on one thread.
const PARALLEL_FROM: usize = 1 << 14;

/// The rank of each value, from 0. Equal values share the mean of their ranks. None may be NaN.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let position_bits = values.len().next_power_of_two() as u64 - 1;
    let position = |key: u64| (key & position_bits) as usize;
    let mut keys: Vec<u64> =
        values.iter().zip(0..).map(|(&value, at)| ordered(value) & !position_bits | at).collect();
    if keys.len() < PARALLEL_FROM {
        keys.sort_unstable();
    } else {
        keys.par_sort_unstable();
    }
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for close in keys.chunk_by_mut(|a, b| a ^ b <= position_bits) {
        close.sort_unstable_by_key(|&key| ordered(values[position(key)]));
        for tied in close.chunk_by(|&a, &b| values[position(a)] == values[position(b)]) {
            let rank = below as f64 + (tied.len() - 1) as f64 / 2.0;
            tied.iter().for_each(|&key| ranks[position(key)] = rank);
            below += tied.len();
        }
    }
    ranks
}

/// An integer that sorts as `value` does.
fn ordered(value: f64) -> u64 {
    // Adding zero makes one number of the two zeros.
    let bits = (value + 0.0).to_bits();
    if value < 0.0 { !bits } else { bits | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_smaller_values_and_half_of_the_equal_ones() {
        for len in [0, 1, 2, 64, 65, PARALLEL_FROM + 1] {
            let value = |at: usize| match at % 5 {
                0 => (at as f64).sin(),
                1 => (3.0 * (at as f64).sin()).round(),
                2 => 1.0 + (at * 7 % 11) as f64 * f64::EPSILON,
                3 => -1.0 - (at * 7 % 11) as f64 * f64::EPSILON,
                _ => [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY][at % 4],
            };
            let values: Vec<f64> = (0..len).map(value).collect();
            for (own, rank) in values.iter().zip(ranks(&values)).step_by(1 + len / 97) {
                let smaller = values.iter().filter(|&other| other < own).count();
                let equal = values.iter().filter(|&other| other == own).count();
                assert_eq!(rank, smaller as f64 + (equal - 1) as f64 / 2.0);
            }
        }
    }
}
