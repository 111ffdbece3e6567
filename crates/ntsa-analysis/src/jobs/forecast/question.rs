use clap::Args;
use ntsa_edm::{ForecastOptions, MultiviewOptions, Strategy, forecast, forecast_with_future, multiview};
use serde::Deserialize;

use super::found::Forecasts;
use crate::{
    job::{Job, Result, Task, usage},
    options::{Along, Forecaster, MethodName},
};

/// Forecasts, and how good they are
#[derive(Debug, Clone, Args, Deserialize)]
#[serde(default)]
pub struct Forecast {
    /// Also forecast this many samples past the end
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// Feed each step's forecast back in, instead of forecasting each step directly
    #[arg(long)]
    pub iterate: bool,
    /// The share of observations that prediction intervals should hold; 0 for no intervals
    #[arg(long, value_name = "LEVEL", default_value_t = Self::default().interval)]
    pub interval: f64,
    /// The method.
    #[command(flatten)]
    #[serde(flatten)]
    pub forecaster: Forecaster,
    /// The views that multiview averages [default: the square root of their number]
    #[arg(long, value_name = "N")]
    pub views: Option<usize>,
    /// The lags of each column that multiview chooses from [default: the dimension]
    #[arg(long, value_name = "N")]
    pub view_lags: Option<usize>,
    /// The most views that multiview ranks
    #[arg(long, value_name = "N", default_value_t = Self::default().tried)]
    pub tried: usize,
    /// What is forecast, and from what.
    #[command(flatten)]
    #[serde(flatten)]
    pub along: Along,
}

impl Default for Forecast {
    fn default() -> Self {
        Self {
            steps: None,
            iterate: false,
            interval: 0.9,
            forecaster: Forecaster::default(),
            views: None,
            view_lags: None,
            tried: MultiviewOptions::default().tried,
            along: Along::default(),
        }
    }
}

impl Job for Forecast {
    const NAME: &'static str = "forecast";
    const EXAMPLES: &'static [&'static str] = &[
        "ntsa forecast sunspots.csv --library 1700..1949 --predict 1950..2008",
        "ntsa forecast co2.csv --difference --deseason --steps 52",
        "ntsa generate henon -n 500 | ntsa forecast - --follow",
    ];
    type Found = Forecasts;

    fn find(&self, task: &mut Task) -> Result<Forecasts> {
        self.check()?;
        let (roles, data, options) = self.along.set_up(task)?;
        let interval = Some(self.interval).filter(|&level| level != 0.0);
        let options = ForecastOptions { method: self.forecaster.method()?, interval, ..options };
        let options = ForecastOptions { smap: self.forecaster.smap.options(), ..options };
        if self.is_multiview() {
            let (lags, best, tried, seed) = (self.view_lags, self.views, self.tried, task.seed());
            let made = multiview(data, &MultiviewOptions { forecast: options, lags, best, tried, seed })?;
            return Ok(Forecasts { along: made.forecast, future: None, views: made.views, interval, roles });
        }
        let Some(steps) = self.steps else {
            return Ok(Forecasts {
                along: forecast(data, &options)?,
                future: None,
                views: Vec::new(),
                interval,
                roles,
            });
        };
        let strategy = if self.iterate { Strategy::Iterated } else { Strategy::Direct };
        let (along, future) = forecast_with_future(data, steps, strategy, &options)?;
        Ok(Forecasts { along, future: Some(future), views: Vec::new(), interval, roles })
    }
}

impl Forecast {
    fn is_multiview(&self) -> bool {
        self.forecaster.method == Some(MethodName::Multiview)
    }

    fn check(&self) -> Result<()> {
        if self.iterate && self.steps.is_none() {
            usage("--iterate needs --steps")
        } else if self.is_multiview() && self.steps.is_some() {
            usage("multiview takes no --steps")
        } else if !self.is_multiview() && self.views.or(self.view_lags).is_some() {
            usage("--views and --view-lags belong to --method multiview")
        } else {
            Ok(())
        }
    }
}
