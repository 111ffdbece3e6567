//! Every [`Job`]. Each file holds one or two: their options, their work, and how their results are shown.

pub mod analyze;
pub mod ccm;
pub mod correlation;
pub mod curves;
pub mod denoise;
pub mod dfa;
pub mod dimension;
pub mod embed;
pub mod entropy;
pub mod features;
#[cfg(feature = "online")]
pub mod follow;
pub mod forecast;
pub mod lag;
pub mod lyapunov;
pub mod network;
pub mod rqa;
pub mod scan;
pub mod surrogates;
pub mod transfer;
pub mod xmap;

use crate::job::Job;

/// Something that is done for each job, such as adding it to a front end.
pub trait Visitor {
    /// Does it for one.
    fn visit<J: Job>(&mut self);
}

/// Exports the jobs, and lists them for [`visit_all`].
macro_rules! jobs {
    ($($module:ident::$job:ident),* $(,)?) => {
        $(#[doc(inline)] pub use $module::$job;)*

        /// Shows `visitor` every job, in the order of the command's help.
        pub fn visit_all(visitor: &mut impl Visitor) {
            $(visitor.visit::<$job>();)*
        }
    };
}

jobs![
    analyze::Analyze,
    embed::Embed,
    lag::Ami,
    lag::Lag,
    dimension::Fnn,
    dimension::Cao,
    correlation::D2,
    correlation::Takens,
    lyapunov::Lyapunov,
    scan::Scan,
    forecast::Forecast,
    curves::Theta,
    curves::Horizon,
    ccm::Ccm,
    network::Network,
    xmap::Xmap,
    transfer::Transfer,
    surrogates::Nonlinearity,
    surrogates::Surrogates,
    denoise::Denoise,
    rqa::Rqa,
    features::Features,
    entropy::Entropy,
    dfa::Dfa,
];
