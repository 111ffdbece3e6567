//! The baseline that next year will be an average year.

use ntsa_embedding::Series;

/// At each of the ascending `origins`, its group's mean so far at the phase that lies `horizon` later. Without a
/// period, or a sample at that phase, it is the plain mean so far.
pub(super) fn seasonal_means(
    series: Series,
    origins: &[usize],
    horizon: usize,
    period: Option<f64>,
) -> Vec<f64> {
    let period = period.unwrap_or(1.0);
    let mut means = Vec::with_capacity(origins.len());
    for own in origins.chunk_by(|&one, &next| series.groups.index_of(one) == series.groups.index_of(next)) {
        let first = series.groups.around(own[0]).start;
        let phase = |row: usize| ((row - first) as f64 % period) as usize;
        let phases = (period.ceil() as usize).min(own[own.len() - 1] + horizon - first + 1);
        let (mut by_phase, mut overall) = (vec![RunningMean::default(); phases], RunningMean::default());
        let mut unseen = first;
        for &origin in own {
            for row in (unseen..=origin).filter(|&row| !series.values[row].is_nan()) {
                by_phase[phase(row)].add(series.values[row]);
                overall.add(series.values[row]);
            }
            unseen = origin + 1;
            let seasonal = by_phase[phase(origin + horizon)];
            means.push(if seasonal.count > 0.0 { seasonal.mean } else { overall.mean });
        }
    }
    means
}

#[derive(Clone, Copy, Default)]
struct RunningMean {
    mean: f64,
    count: f64,
}

impl RunningMean {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.mean += value / self.count - self.mean / self.count;
    }
}
