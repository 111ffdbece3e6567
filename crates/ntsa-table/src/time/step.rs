//! The step of a calendar.

/// The time between two rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeStep {
    /// How many units one step is. Always positive.
    pub size: f64,
    /// `"year"`, `"month"`, `"week"`, `"business day"`, `"day"`, `"hour"`, `"minute"` or `"second"`;
    /// `None` if the times are plain numbers.
    pub unit: Option<&'static str>,
}

/// Writes `1 month`, `15 minutes` or `0.25`.
impl std::fmt::Display for TimeStep {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.unit {
            Some(unit) => {
                write!(formatter, "{} {unit}{}", self.size, if self.size == 1.0 { "" } else { "s" })
            }
            None => write!(formatter, "{}", self.size),
        }
    }
}
