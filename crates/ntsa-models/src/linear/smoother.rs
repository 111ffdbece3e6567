//! The ways in which a level, a trend and a season may follow the samples.

/// A mean trend looks back over about this many samples at most.
const TREND_MEMORY: f64 = 200.0;

/// The gains of exponential smoothing: the share of each error that goes into each part of the state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Smoother {
    pub level: f64,
    /// `None` if there is no trend. Zero gives the mean trend of all the past.
    pub trend: Option<f64>,
    /// The share of the trend that lasts a step.
    pub damping: f64,
    /// The share of what the level leaves of an error.
    pub season: f64,
    pub memory: Memory,
}

/// How a smoother's next error is forecast from its last ones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Memory {
    None,
    Autoregression,
    /// From the last error alone, with a slope for each phase of the season.
    ByPhase,
}

impl Smoother {
    /// A fixed mean, with an autoregression about it.
    pub const MEAN: Self =
        Self { level: 0.0, trend: None, damping: 1.0, season: 0.0, memory: Memory::Autoregression };

    /// The smoothers that are blended. Their gains are spread widely, and the autoregression makes up the rest.
    pub fn candidates(has_season: bool) -> Vec<Self> {
        let level = |level| Self { level, ..Self::MEAN };
        let trend = |level, trend, damping| Self { level, trend: Some(trend), damping, ..Self::MEAN };
        let plain = |smoother| Self { memory: Memory::None, ..smoother };
        let drifting = |season, smoother| Self { season, ..smoother };
        let mut all = vec![
            Self::MEAN,
            level(0.04),
            level(0.25),
            level(1.0),
            trend(0.05, 0.0, 1.0),
            trend(0.3, 0.0, 1.0),
            trend(1.0, 0.0, 1.0),
            trend(0.6, 0.03, 0.98),
            plain(level(0.15)),
            plain(level(0.6)),
        ];
        if has_season {
            let by_phase = |smoother| Self { memory: Memory::ByPhase, ..smoother };
            all.extend([
                by_phase(Self::MEAN),
                by_phase(level(0.04)),
                drifting(0.2, level(0.03)),
                drifting(0.4, level(0.3)),
                drifting(0.4, trend(0.2, 0.0, 1.0)),
                drifting(0.8, trend(0.6, 0.0, 1.0)),
                drifting(0.4, trend(0.4, 0.01, 0.99)),
            ]);
        }
        all
    }

    /// The gains of the level and of the trend at the `seen`th sample.
    ///
    /// They start as those of a mean or a line through all the samples so far, so no initial state is fitted.
    pub fn gains(&self, seen: usize) -> (f64, f64) {
        let mean_gain = 1.0 / seen.max(1) as f64;
        match self.trend {
            Some(trend) if seen > 1 => {
                let line_gain = (4.0 * seen as f64 - 2.0) * mean_gain / (seen as f64 + 1.0);
                let level = self.level.max(line_gain);
                // The trend is the mean of the level's changes, unless its own gain is greater.
                (level, trend.max(level * (1.0 / (seen as f64 + 1.0)).max(1.0 / TREND_MEMORY)))
            }
            _ => (self.level.max(mean_gain), 0.0),
        }
    }
}
