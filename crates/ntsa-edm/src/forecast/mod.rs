//! Forecasts along a series and past its end.
//!
//! Each file builds only on those before it: `method`, `options` and `result`; `theta` and `setup`; `backtest`;
//! `along`, `past_end`, `iterate` and `ahead`; `curves` and `multiview`.

mod ahead;
mod along;
mod backtest;
mod curves;
mod iterate;
mod method;
mod multiview;
mod options;
mod past_end;
mod result;
mod setup;
mod theta;

pub use ahead::{Future, MAX_STEPS, Strategy, forecast_ahead, forecast_with_future};
pub use along::forecast;
pub(crate) use backtest::Backtest;
pub use curves::{MAX_CURVE, SkillAt, skill_by_horizon, skill_by_theta};
pub use method::Method;
pub use multiview::{MAX_VIEWS, Multiview, MultiviewOptions, View, multiview};
pub use options::ForecastOptions;
pub use result::{Forecast, Settings};
pub use theta::THETAS;
