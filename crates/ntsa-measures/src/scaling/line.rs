/// The least-squares slope of y against x, for points with distinct x. `None` if there are fewer than two.
pub(super) fn slope(points: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let points: Vec<(f64, f64)> = points.into_iter().collect();
    if points.len() < 2 {
        return None;
    }
    let centre = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let (_, first_y) = points[0];
    let covariance: f64 = points.iter().map(|(x, y)| (x - centre) * (y - first_y)).sum();
    let variance: f64 = points.iter().map(|(x, _)| (x - centre) * (x - centre)).sum();
    Some(covariance / variance)
}
