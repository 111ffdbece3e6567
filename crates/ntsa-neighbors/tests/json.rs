//! Results as JSON.

use ntsa_neighbors::{Eligibility, Maximum, Neighbor, PairCounts, Points, StaticIndex};

#[test]
fn results_read_back() {
    let points = Points::delays(&[0.0, 1.0, f64::NAN, 4.0], 1, 1).unwrap();
    let (index, rule) = (StaticIndex::new(&points), Eligibility::theiler(0));

    let table = index.nearest_batch(Maximum, &points, &[0, 2], 2, &rule).unwrap();
    let lists: Vec<Vec<Neighbor>> = serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap();
    assert_eq!(lists, [table.neighbors(0).collect(), vec![]]);

    let counts = index.count_pairs(Maximum, &points, &[0, 1], &[2.0], &rule).unwrap();
    assert_eq!(serde_json::from_str::<PairCounts>(&serde_json::to_string(&counts).unwrap()).unwrap(), counts);
}
