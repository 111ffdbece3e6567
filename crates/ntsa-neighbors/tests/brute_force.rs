//! Both indexes, both norms and every SIMD level against a search that is plainly right.

use ntsa_neighbors::{
    DynamicIndex, Eligibility, Euclidean, Groups, Maximum, Neighbor, Norm, Points, SimdLevel, StaticIndex,
};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

#[derive(Debug, Clone)]
struct Case {
    kind: usize,
    len: usize,
    dim: usize,
    k: usize,
    seed: u64,
    theiler: Option<usize>,
    min_distance: Option<f64>,
    masked: bool,
    grouped: bool,
}

const KINDS: usize = 12;

fn series(case: &Case, rng: &mut Pcg64) -> Vec<f64> {
    let sample = |i: usize| {
        let u: f64 = rng.random();
        match case.kind {
            0 => u,
            1 => (u * 4.0).floor(),
            2 => (u - 0.9).max(0.0),
            3 => (i % 7) as f64,
            4 => 1e9 + u * 1e-4,
            5 => (i as f64 * 0.05).sin() * 1e-100,
            6 if u < 0.05 => f64::NAN,
            7 if u < 0.01 => 1e140,
            8 => 0.5_f64.powi(i as i32 % 900),
            9 => (u * 20.0).floor() * 0.1 + rng.random::<f64>() * 1e-9,
            10 => 0.0,
            _ => u - 0.5,
        }
    };
    (0..case.len).map(sample).collect()
}

/// Every eligible row, by distance and then row, with the rule written out afresh.
fn brute<N: Norm>(norm: N, points: &Points, query: usize, rule: &Eligibility) -> Vec<Neighbor> {
    let own: Vec<f64> = points.point(query).collect();
    let euclidean = norm.distance(&[0.0, 0.0], &[3.0, 4.0]) == 5.0;
    let mut found = Vec::new();
    for row in points.rows() {
        let gaps: Vec<f64> = points.point(row).zip(&own).map(|(a, b)| (a - b).abs()).collect();
        let key =
            gaps.iter().fold(0.0, |sum: f64, gap| if euclidean { sum + gap * gap } else { sum.max(*gap) });
        let distance = if euclidean { key.sqrt() } else { key };
        let same_group = rule.groups.boundaries().iter().all(|&start| (row < start) == (query < start));
        if !gaps.iter().any(|gap| gap.is_nan())
            && rule.theiler.is_none_or(|window| row.abs_diff(query) > window || !same_group)
            && rule.mask.is_none_or(|mask| mask[row])
            && rule.min_distance.is_none_or(|least| distance > least)
        {
            found.push((key, Neighbor { row, distance }));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, neighbor)| neighbor).collect()
}

fn check<N: Norm>(norm: N, case: &Case) {
    let rng = &mut Pcg64::seed_from_u64(case.seed);
    let series = series(case, rng);
    let points = Points::delays(&series, case.dim, 2).unwrap();
    let mask: Vec<bool> = series.iter().map(|_| rng.random_bool(0.6)).collect();
    let starts = [case.len / 3 + 1, case.len / 2 + 2];
    let rule = Eligibility {
        theiler: case.theiler,
        groups: Groups::starting_at(if case.grouped { &starts } else { &[] }).unwrap(),
        mask: case.masked.then_some(&mask),
        min_distance: case.min_distance,
    };
    let all: Vec<usize> = points.rows().collect();
    let queries: Vec<usize> = all.iter().copied().rev().step_by(1 + case.len / 400).collect();
    let ranked: Vec<_> = queries.iter().map(|&query| brute(norm, &points, query, &rule)).collect();
    let wanted = |at: usize| &ranked[at][..case.k.min(ranked[at].len())];
    let sampled = || queries.iter().enumerate().step_by(7).filter(|(_, row)| points.is_complete(**row));
    let point = |row| points.point(row).collect::<Vec<f64>>();

    let mut radii: Vec<f64> =
        ranked.iter().take(6).filter_map(|all| all.get(all.len() / 5)).map(|n| n.distance).collect();
    radii.extend([0.0, f64::INFINITY]);
    radii.sort_by(f64::total_cmp);
    let closer: Vec<u64> =
        radii.iter().map(|&r| ranked.iter().flatten().filter(|n| n.distance < r).count() as u64).collect();

    for level in SimdLevel::available() {
        level.limit();
        assert_eq!(SimdLevel::current(), level);
        for index in [StaticIndex::new(&points), StaticIndex::for_queries(&points, &all, 1).unwrap()] {
            let table = index.nearest_batch(norm, &points, &queries, case.k, &rule).unwrap();
            for (at, row) in queries.iter().enumerate() {
                assert_eq!(table.neighbors(at).collect::<Vec<_>>(), wanted(at), "{level:?}, row {row}");
            }
            for (at, &row) in sampled() {
                assert_eq!(index.nearest(norm, &point(row), Some(row), case.k, &rule).unwrap(), wanted(at));
            }
            let counts = index.count_pairs(norm, &points, &queries, &radii, &rule).unwrap();
            assert_eq!((&counts.closer, Some(&counts.total)), (&closer, closer.last()), "{level:?}");
        }
    }

    // Each point goes in twice, and the extra copy comes out again.
    let mut dynamic = DynamicIndex::new(case.dim).unwrap();
    for &row in all.iter().filter(|&&row| points.is_complete(row)) {
        dynamic.insert(row, &point(row)).unwrap();
        let extra: Vec<f64> = points.point(row).map(|value| value * (1 + row % 2) as f64).collect();
        dynamic.insert(case.len + row, &extra).unwrap();
    }
    for &row in &all {
        assert_eq!(dynamic.remove(case.len + row), points.is_complete(row));
    }
    for (at, &row) in sampled() {
        assert_eq!(dynamic.nearest(norm, &point(row), Some(row), case.k, &rule).unwrap(), wanted(at));
    }
}

prop_compose! {
    fn cases()(
        kind in 0..KINDS,
        len in prop_oneof![4 => 0..80_usize, 4 => 80..600_usize, 1 => 600..3000_usize],
        dim in prop_oneof![3 => 1..5_usize, 1 => 5..22_usize],
        k in prop_oneof![6 => 0..7_usize, 3 => 7..30_usize, 1 => 90..110_usize],
        seed: u64,
        theiler in prop::option::of(prop_oneof![0..3_usize, 3..200_usize]),
        min_distance in prop::option::weighted(0.3, prop::sample::select(vec![0.0, 1e-10, 0.1, 1.0])),
        masked in prop::bool::weighted(0.3),
        grouped: bool,
    ) -> Case {
        Case { kind, len, dim, k, seed, theiler, min_distance, masked, grouped }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    // One test, because the SIMD limit is shared by the whole process.
    #[test]
    fn searches_and_counts_match_brute_force(case in cases()) {
        check(Euclidean, &case);
        check(Maximum, &case);
    }
}
