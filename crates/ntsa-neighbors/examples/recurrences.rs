//! Finds when a chaotic signal comes back closest to where it began.

use ntsa_neighbors::{Eligibility, Error, Maximum, Points, StaticIndex};

fn main() -> Result<(), Error> {
    let series: Vec<f64> =
        std::iter::successors(Some(0.3), |x| Some(3.9 * x * (1.0 - x))).take(10_000).collect();
    let points = Points::delays(&series, 3, 1)?;
    let start: Vec<f64> = points.point(0).collect();
    for found in StaticIndex::new(&points).nearest(Maximum, &start, Some(0), 5, &Eligibility::theiler(10))? {
        println!("sample {:>5} is {:.6} away", found.row, found.distance);
    }
    Ok(())
}
