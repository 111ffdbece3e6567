//! Every public operation, at a small and a large size.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use ntsa_analysis::analyze;
use ntsa_benches::{LORENZ_LAG as LAG, Signal};
use ntsa_edm::*;
use ntsa_embedding::*;
use ntsa_neighbors::{DynamicIndex, Eligibility, Euclidean, Maximum, StaticIndex};
use ntsa_systems::{Noise, System, add_noise};

const USUAL: [usize; 2] = [1000, 100_000];
/// For work that grows with the square of the length.
const QUADRATIC: [usize; 2] = [500, 10_000];

fn time<T, E: std::fmt::Debug>(
    c: &mut Criterion,
    name: &str,
    sizes: [usize; 2],
    work: impl Fn(&[f64]) -> Result<T, E>,
) {
    for len in sizes {
        let series = Signal::Noisy.series(len);
        c.bench_function(&format!("{name}/{len}"), |b| b.iter(|| work(&series).unwrap()));
    }
}

fn neighbors(c: &mut Criterion) {
    let self_search = |x: &[f64], maximum: bool| {
        let points = Points::delays(x, 4, LAG)?;
        let (index, rows, rule) =
            (StaticIndex::new(&points), Vec::from_iter(points.rows()), Eligibility::theiler(20));
        if maximum {
            index.nearest_batch(Maximum, &points, &rows, 5, &rule)
        } else {
            index.nearest_batch(Euclidean, &points, &rows, 5, &rule)
        }
    };
    time(c, "neighbors/build", USUAL, |x| Points::delays(x, 4, LAG).map(|points| StaticIndex::new(&points)));
    time(c, "neighbors/batch-euclidean", USUAL, |x| self_search(x, false));
    time(c, "neighbors/batch-maximum", USUAL, |x| self_search(x, true));
    time(c, "neighbors/one-by-one", USUAL, |x| {
        let index = StaticIndex::new(&Points::from_rows(x, 4)?);
        x.chunks(4)
            .try_for_each(|point| index.nearest(Euclidean, point, None, 5, &Eligibility::default()).map(drop))
    });
    time(c, "neighbors/pairs", QUADRATIC, |x| {
        let points = Points::delays(x, 4, LAG)?;
        StaticIndex::new(&points).count_pairs(
            Maximum,
            &points,
            &Vec::from_iter(points.rows()),
            &[0.5, 1.0, 2.0],
            &Eligibility::theiler(20),
        )
    });
    time(c, "neighbors/dynamic", USUAL, |x| {
        let mut index = DynamicIndex::new(4)?;
        x.chunks(4).enumerate().try_for_each(|(row, point)| {
            index.nearest(Euclidean, point, None, 5, &Eligibility::default())?;
            index.remove(row.wrapping_sub(5000));
            index.insert(row, point)
        })
    });
}

fn embedding(c: &mut Criterion) {
    let (lag, first_minimum) = (Some(LAG), LagOptions { rule: LagRule::FirstMinimum, ..Default::default() });
    time(c, "embedding/delay_embed", USUAL, |x| delay_embed(x, 4, LAG));
    time(c, "embedding/lagged_embed", USUAL, |x| lagged_embed(x, 4, LAG));
    time(c, "embedding/autocorrelation", USUAL, |x| autocorrelation(x, 500));
    time(c, "embedding/ami", USUAL, |x| average_mutual_information(x, &Default::default()));
    time(c, "embedding/lag-robust", USUAL, |x| optimal_lag(x, &Default::default()));
    time(c, "embedding/lag-first-minimum", USUAL, |x| optimal_lag(x, &first_minimum));
    time(c, "embedding/theiler_window", USUAL, |x| theiler_window(x));
    time(c, "embedding/fnn", USUAL, |x| {
        false_nearest_neighbours(x, &FnnOptions { lag, ..Default::default() })
    });
    time(c, "embedding/cao", USUAL, |x| {
        cao_embedding_dimension(x, &CaoOptions { lag, ..Default::default() })
    });
    time(c, "embedding/d2", USUAL, |x| {
        correlation_dimension(x, &CorrelationOptions { lag, ..Default::default() })
    });
    time(c, "embedding/takens", USUAL, |x| series_takens_bound(x, &Default::default()));
    time(c, "embedding/lyapunov", USUAL, |x| lyapunov_exponent(x, &Default::default()));
    time(c, "embedding/cloud", QUADRATIC, |x| {
        point_cloud_dimension(&Points::delays(x, 3, LAG)?, &Default::default())
    });
}

fn fixed(dim: usize) -> ForecastOptions {
    ForecastOptions { dim: Some(dim), lag: Some(LAG), theiler: Some(50), ..Default::default() }
}

fn edm(c: &mut Criterion) {
    time(c, "edm/simplex_projection", USUAL, |x| {
        let states = lagged_embed(x, 4, LAG)?.states;
        let half = |first: usize| states.rows(first, states.nrows() / 2).into_owned();
        simplex_projection(&half(0), &half(1), &half(states.nrows() / 2), None)
    });
    time(c, "edm/scores", USUAL, |x| {
        Skill::new(
            &DMatrix::from_column_slice(x.len() - 1, 1, &x[1..]),
            &DMatrix::from_column_slice(x.len() - 1, 1, &x[..x.len() - 1]),
        )
    });
    time(c, "edm/folds", USUAL, |x| {
        Split::Sliding(Windows { stride: Some(1), ..Default::default() }).folds(x.len().into())
    });
    time(c, "edm/scan-and-select", QUADRATIC, |x| select(&scan(x, &Default::default())?.scores));
    time(c, "edm/surrogate", USUAL, |x| surrogates(x, &Default::default()));
    time(c, "edm/nonlinearity", USUAL, |x| nonlinearity_test(x, &Default::default()));
    time(c, "edm/forecast", USUAL, |x| forecast(x, &fixed(4)));
    let smap = ForecastOptions { method: Method::Smap { theta: Some(4.0) }, ..fixed(4) };
    time(c, "edm/smap", QUADRATIC, |x| forecast(x, &smap));
    time(c, "edm/theta", QUADRATIC, |x| skill_by_theta(x, &[0.0, 2.0], &fixed(4)));
    time(c, "edm/horizon", USUAL, |x| skill_by_horizon(x, &[1, 2, 4], &fixed(4)));
    for strategy in [Strategy::Direct, Strategy::Iterated] {
        let options = ForecastOptions { interval: Some(0.9), ..fixed(4) };
        time(c, &format!("edm/ahead-{strategy:?}"), USUAL, |x| forecast_ahead(x, 10, strategy, &options));
    }
    time(c, "edm/online", USUAL, |x| {
        let mut online =
            OnlineForecaster::new(OnlineOptions { window: Some(5000), ..OnlineOptions::new(4, LAG) })?;
        x.iter().try_for_each(|&sample| online.push(sample).map(drop))
    });
    time(c, "edm/multiview", QUADRATIC, |x| {
        multiview(
            Data::new(x.chunks_exact(x.len() / 2)),
            &MultiviewOptions { forecast: fixed(3), ..Default::default() },
        )
    });
    time(c, "edm/ccm", QUADRATIC, |x| {
        ccm(Data::from(&x[LAG..]).with_targets([&x[..x.len() - LAG]]), &Default::default())
    });
    time(c, "edm/network", USUAL, |x| {
        network(&Vec::from_iter(x.chunks(x.len() / 10).map(Series::new)), &Default::default())
    });
    time(c, "edm/xmap", USUAL, |x| {
        let columns: Vec<Series> = x.chunks(x.len() / 10).map(Series::new).collect();
        xmap(&columns, &columns, &XmapOptions { dims: Dims::Same(4), lag: Some(2), ..Default::default() })
    });
    time(c, "edm/find_period", USUAL, |x| find_period(x));
    time(c, "edm/forecast-automatic", USUAL, |x| forecast(x, &Default::default()));
}

fn others(c: &mut Criterion) {
    time(c, "analysis/analyze", USUAL, |x| analyze(x, &Default::default()));
    for system in [System::Lorenz, System::Henon, System::MackeyGlass] {
        time(c, &format!("systems/{system}"), USUAL, |x| system.series(x.len()));
    }
    time(c, "systems/ar1", USUAL, |x| Noise::Ar1 { coefficient: 0.9 }.series(x.len(), 0));
    time(c, "systems/add_noise", USUAL, |x| add_noise(&mut x.to_vec(), 0.1, 0));
}

/// Heavy ties must cost no more than chaos does. A threshold of zero gives FNN the same work on each.
fn ties(c: &mut Criterion) {
    let mut group = c.benchmark_group("ties");
    for signal in [Signal::Clean, Signal::Zeros, Signal::Periodic] {
        let (x, lag, id) =
            (signal.series(400_000), Some(LAG), |name| BenchmarkId::new(name, format!("{signal:?}")));
        let (fnn, cao) = (FnnOptions { lag, ..Default::default() }, CaoOptions { lag, ..Default::default() });
        let every_dim = FnnOptions { threshold: 0.0, ..fnn.clone() };
        group.bench_function(id("fnn"), |b| b.iter(|| false_nearest_neighbours(&x, &fnn).unwrap()));
        group.bench_function(id("fnn-ten-dims"), |b| {
            b.iter(|| false_nearest_neighbours(&x, &every_dim).unwrap())
        });
        group.bench_function(id("cao"), |b| b.iter(|| cao_embedding_dimension(&x, &cao).unwrap()));
        group.bench_function(id("simplex"), |b| b.iter(|| forecast(&x, &fixed(4)).unwrap()));
    }
}

criterion_group! {
    name = operations;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = neighbors, embedding, edm, others, ties
}
criterion_main!(operations);
