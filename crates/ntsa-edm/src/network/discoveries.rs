//! Which links are found, at a false discovery rate (Benjamini and Hochberg 1995).

use super::Link;

/// Sets each link's q-value and `found`. An echo is a test that was made, but never a discovery.
pub(super) fn mark(links: &mut [Link], fdr: f64) {
    let p_value = |link: &Link| link.effect.as_ref().map(|own| if own.is_echo { 1.0 } else { own.p_value });
    let mut tested: Vec<(f64, &mut Link)> =
        links.iter_mut().filter_map(|link| Some((p_value(link)?, link))).collect();
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, mut q_value) = (tested.len() as f64, 1.0_f64);
    for (smaller, (p_value, link)) in tested.into_iter().enumerate().rev() {
        q_value = q_value.min(p_value * count / (smaller + 1) as f64);
        link.q_value = Some(q_value);
        link.found = q_value <= fdr;
    }
}
