//! One group, taken apart into what its surrogates keep and what they randomise.

use std::ops::Range;

use super::{kind::SurrogateKind, seasonal::Season, spectrum};

/// Fewer samples than this have no spectrum worth keeping, and are shuffled.
const SHORTEST: usize = 4;

/// One group, from its first sample that is present to its last.
pub(super) struct Part {
    first_row: usize,
    pub times: Range<usize>,
    /// The positions in it that are not missing, and their values: ascending, if they are imposed by rank.
    pub present: Vec<usize>,
    pub values: Vec<f64>,
    /// All its values, with lines across the gaps, if it keeps its spectrum. Otherwise it is shuffled.
    pub filled: Option<Vec<f64>>,
    pub keeps_values: bool,
    season: Option<Season>,
}

impl Part {
    pub fn new(first_row: usize, first_time: usize, mut whole: Vec<f64>, kind: SurrogateKind) -> Self {
        let present: Vec<usize> = (0..whole.len()).filter(|&at| !whole[at].is_nan()).collect();
        let mut values: Vec<f64> = present.iter().map(|&at| whole[at]).collect();
        let season = match kind {
            SurrogateKind::Seasonal(period) => Some(Season::take_out(period, &present, &mut values)),
            _ => None,
        };
        present.iter().zip(&values).for_each(|(&at, &value)| whole[at] = value);
        for ends in present.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            let (start, slope) =
                (whole[ends[0]], (whole[ends[1]] - whole[ends[0]]) / (ends[1] - ends[0]) as f64);
            (ends[0] + 1..ends[1]).for_each(|at| whole[at] = start + slope * (at - ends[0]) as f64);
        }
        let has_spectrum = kind != SurrogateKind::Shuffle && values.len() >= SHORTEST;
        let keeps_values = has_spectrum && kind != SurrogateKind::Phase;
        let values = if keeps_values { spectrum::ascending(values) } else { values };
        let times = first_time..first_time + whole.len();
        Self {
            first_row,
            times,
            present,
            values,
            filled: has_spectrum.then_some(whole),
            keeps_values,
            season,
        }
    }

    /// Gives `random`, which has a value for each of `present`, what the surrogate keeps, and writes it to the
    /// group's rows of `series`.
    pub fn finish(&self, mut random: Vec<f64>, series: &mut [f64]) {
        if self.keeps_values {
            spectrum::impose(&self.values, &mut random, &mut Vec::new());
        }
        if let Some(season) = &self.season {
            season.restore(&self.present, &mut random);
        }
        self.present.iter().zip(random).for_each(|(&at, value)| series[self.first_row + at] = value);
    }
}
