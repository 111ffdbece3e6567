//! Statistics that need no model.

use super::{
    statistics::{average, changes, correlation, moment, pairs, size},
    view::{View, complete_times},
};

/// The lags in the states whose neighbours are followed.
const NEIGHBOUR_LAGS: usize = 3;
/// Distances are raised by this many standard deviations, so that ties have a log.
const LEAST_DISTANCE: f64 = 0.02;

/// Statistics of a series that need no model. None depends on its units or its sign.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct SeriesShape {
    /// The size of the third moment, in standard units.
    pub skew: f64,
    /// The fourth moment: 3 for normal noise, and less for most bounded orbits.
    pub kurtosis: f64,
    /// The correlation of ranks one, two and three samples apart.
    pub correlations: [f64; 3],
    /// The skew of the changes in rank over one, two and three samples. Linear normal noise has none, since it
    /// looks the same backwards.
    pub asymmetries: [f64; 3],
    /// The least change over any shift of a quarter to three fifths of the record, as a share of the spread.
    pub recurrence_error: f64,
    /// The mean log distance between a state's samples and those of its nearest neighbour: two to three steps
    /// before the state, one step before, in it, and one, two, three to four and six to nine steps after.
    pub parting: [f64; 7],
}

impl SeriesShape {
    pub(super) fn of(view: &View, ranks: &View, longest_group: usize) -> Self {
        let values = &view.values;
        let asymmetry = |lag| {
            let changes = changes(&ranks.values, lag);
            moment(&changes, 3).abs() / size(&changes).powi(3)
        };
        let shifts = (longest_group / 4).max(1)..=longest_group * 3 / 5;
        Self {
            skew: moment(values, 3).abs(),
            kurtosis: moment(values, 4),
            correlations: [1, 2, 3].map(|lag| correlation(pairs(&ranks.values, lag))),
            asymmetries: [1, 2, 3].map(asymmetry),
            recurrence_error: shifts.map(|shift| size(&changes(values, shift))).fold(2.0, f64::min),
            parting: parting(values),
        }
    }
}

fn parting(values: &[f64]) -> [f64; 7] {
    let times = complete_times(values, NEIGHBOUR_LAGS - 1);
    let distance = |a: usize, b: usize| {
        (0..NEIGHBOUR_LAGS).map(|lag| (values[a - lag] - values[b - lag]).powi(2)).sum::<f64>()
    };
    let nearest = |&time: &usize| {
        let others = times
            .iter()
            .filter(|other| other.abs_diff(time) > 1)
            .map(|&other| (distance(time, other), other));
        others.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| (time, other))
    };
    let neighbours: Vec<(usize, usize)> = times.iter().filter_map(nearest).collect();
    let later = |time: usize, steps: isize| values.get(time.checked_add_signed(steps)?);
    [-5..=-4, -3..=-3, -2..=0, 1..=1, 2..=2, 3..=4, 6..=9].map(|steps| {
        let gaps = steps.flat_map(|steps| {
            neighbours.iter().filter_map(move |&(a, b)| Some(later(a, steps)? - later(b, steps)?))
        });
        average(gaps.map(|gap| (gap.abs() + LEAST_DISTANCE).ln()))
    })
}
