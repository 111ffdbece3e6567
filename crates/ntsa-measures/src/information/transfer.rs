use ntsa_embedding::{Error, Series, internal::SIDE_BY_SIDE};
use rayon::prelude::*;

use super::{
    TransferOptions,
    estimate::{Estimate, estimate},
    shifts::Shifts,
    states::{Measure, States, standardised},
};

/// With fewer points to a neighbour, every box holds much of the data.
const FEWEST_POINTS_PER_NEIGHBOUR: usize = 5;
/// A surrogate this near to the estimate differs by rounding, and counts as reaching it.
const ROUNDING: f64 = 1e-12;

/// The result of [`transfer_entropy`] or [`mutual_information`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Transfer {
    /// The estimate, in nats. Where the truth is 0 it scatters to both sides.
    pub value: Option<f64>,
    /// The share of the surrogates that reach `value`, with the series itself counted among them.
    pub p_value: Option<f64>,
    /// Why `value` is missing, or else why a test that was asked for was not run.
    pub reason: Option<String>,
    /// The delay that was used.
    pub delay: usize,
    /// The number of complete points.
    pub points: usize,
    /// Those among them whose cube was counted with its surface, because of ties.
    pub tied_points: usize,
    /// The estimate for each surrogate. A short series has fewer distinct shifts than were asked for.
    pub surrogate_values: Vec<f64>,
}

/// Transfer entropy (Schreiber 2000): what the source's past says about the target beyond the target's own.
///
/// It is the conditional mutual information `I(y[t]; X | Y)`. `X` is `dim` values of the source, `lag` apart
/// and ending at `t - delay`, and `Y` is as many of the target, ending at `t - 1`. Each series is divided by
/// its standard deviation. About each point lies the smallest cube that reaches its `neighbours` nearest
/// others, and the estimate is the mean of `ψ(n_xyY) - ψ(n_xY) - ψ(n_yY) + ψ(n_Y)`, where each `n` counts
/// the points in that cube's projection on those coordinates (Kraskov et al. 2004; Frenzel and Pompe 2007).
///
/// No noise is added to break ties. An `n` counts the centre and the points strictly inside. But where the
/// cube has size 0, or ends on a repeated value in a coordinate of which it spans nine values or fewer, it
/// counts the points inside or on the surface, without the centre (Mesner and Shalizi 2021).
///
/// Judge it by the p-value, since the estimate is biased for short or smooth series. It is no proof of a
/// cause: a shared driver or season, or too short a past of the target, gives transfer too.
///
/// ```
/// use ntsa_measures::information::{TransferOptions, transfer_entropy};
///
/// let logistic = |start| std::iter::successors(Some(start), |x| Some(4.0 * x * (1.0 - x))).take(300);
/// let source: Vec<f64> = logistic(0.3).collect();
/// let echo = [0.0].iter().chain(&source);
/// let target: Vec<f64> = logistic(0.4).zip(echo).map(|(own, echo)| own + echo).collect();
/// let found = transfer_entropy(&source, &target, &TransferOptions { surrogates: 19, ..Default::default() })?;
/// assert!(found.value.unwrap() > 0.3);
/// assert_eq!(found.p_value, Some(0.05));
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn transfer_entropy<'a, 'b>(
    source: impl Into<Series<'a>>,
    target: impl Into<Series<'b>>,
    options: &TransferOptions,
) -> Result<Transfer, Error> {
    assess(Measure::TransferEntropy, source.into(), target.into(), options)
}

/// The mutual information of two series, linear or not (Kraskov et al. 2004).
///
/// It is `I(b[t]; A)`, where `A` is `dim` values of `a`, `lag` apart and ending at `t - delay`. The estimate is
/// that of [`transfer_entropy`] with no past to condition on. For Gaussian series with correlation `r` it is
/// `-ln(1 - r²) / 2`.
///
/// ```
/// use ntsa_measures::information::{TransferOptions, mutual_information};
///
/// // A series of four equally common values shares ln 4 nats with itself.
/// let counts: Vec<f64> = (0..2000).map(|time| f64::from(time % 4)).collect();
/// let found = mutual_information(&counts, &counts, &TransferOptions { surrogates: 0, ..Default::default() })?;
/// assert!((found.value.unwrap() - 4.0_f64.ln()).abs() < 0.01);
/// # Ok::<(), ntsa_measures::Error>(())
/// ```
pub fn mutual_information<'a, 'b>(
    a: impl Into<Series<'a>>,
    b: impl Into<Series<'b>>,
    options: &TransferOptions,
) -> Result<Transfer, Error> {
    assess(Measure::MutualInformation, a.into(), b.into(), options)
}

fn assess(
    measure: Measure,
    source: Series,
    target: Series,
    options: &TransferOptions,
) -> Result<Transfer, Error> {
    let layout = options.checked_layout(measure)?;
    source.check_alongside(&target)?;
    let (groups, neighbours) = (source.groups, options.neighbours);
    let (source, target) = (standardised(source)?, standardised(target)?);
    let states = States::new(&source, &target, groups, layout)?;
    let mut found = Transfer {
        value: None,
        p_value: None,
        reason: None,
        delay: layout.delay,
        points: states.len,
        tied_points: 0,
        surrogate_values: Vec::new(),
    };
    let needed = FEWEST_POINTS_PER_NEIGHBOUR * neighbours;
    if found.points < needed {
        let points = found.points;
        found.reason =
            Some(format!("there are {points} complete points, and {neighbours} neighbours need {needed}"));
        return Ok(found);
    }

    let shifts = Shifts::new(
        Series::new(&source).with_groups(groups),
        layout.span(),
        options.surrogates,
        options.seed,
    );
    let (progress, nested) = (&options.progress, &options.progress.nested());
    progress.begin("Estimating information", 1 + shifts.count());
    let Estimate { value, tied_points } = estimate(&states, neighbours, nested)?;
    (found.value, found.tied_points) = (Some(value), tied_points);
    drop(states);
    progress.advance(1)?;

    let of_surrogate = |nth: usize| -> Result<Option<f64>, Error> {
        let states = States::new(&shifts.surrogate(nth), &target, groups, layout)?;
        let own = (states.len >= needed).then(|| estimate(&states, neighbours, nested)).transpose()?;
        progress.advance(1)?;
        Ok(own.map(|own| own.value))
    };
    let values: Vec<Option<f64>> = if found.points <= SIDE_BY_SIDE {
        (0..shifts.count()).into_par_iter().map(of_surrogate).collect::<Result<_, _>>()?
    } else {
        (0..shifts.count()).map(of_surrogate).collect::<Result<_, _>>()?
    };
    found.surrogate_values = values.into_iter().flatten().collect();
    if !found.surrogate_values.is_empty() {
        let reaching = found.surrogate_values.iter().filter(|&&own| own >= value - ROUNDING).count();
        found.p_value = Some((1 + reaching) as f64 / (1 + found.surrogate_values.len()) as f64);
    } else if options.surrogates > 0 {
        found.reason = Some("the series is too short, or has too many gaps, to be shifted in time".into());
    }
    Ok(found)
}
