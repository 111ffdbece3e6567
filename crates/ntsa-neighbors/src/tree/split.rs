//! Orders rows so that nearby points are adjacent.
//!
//! The plain way cuts each range at the median of its widest coordinate. This cuts at the mean of a small
//! sample instead, which takes one branch-free pass. The pass is stable, so rows stay ascending and
//! identical points end up in order of row, where the search needs only the first few.

use crate::Points;

/// Ranges at least this long are worth another thread.
const PARALLEL_ROWS: usize = 8192;
/// Sampled cuts can be lopsided. Below this depth exact medians take over, which bounds the depth.
const SAMPLED_DEPTH: usize = 64;

/// One binary cut. Cuts are stored in preorder, and a range no longer than a leaf has none.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cut {
    /// Values up to and including this go left.
    threshold: f64,
    coordinate: u32,
    left_rows: u32,
    left_cuts: u32,
}

/// A range of the ordered rows, with the cuts and leaves inside it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub rows: u32,
    pub cuts: u32,
    pub first_cut: u32,
    pub first_leaf: u32,
}

impl Span {
    pub fn whole(rows: usize, cuts: &[Cut]) -> Self {
        Self { rows: rows as u32, cuts: cuts.len() as u32, first_cut: 0, first_leaf: 0 }
    }

    pub fn halves(self, cuts: &[Cut]) -> [Self; 2] {
        let Cut { left_rows, left_cuts, .. } = cuts[self.first_cut as usize];
        let right = Self {
            rows: self.rows - left_rows,
            cuts: self.cuts - left_cuts - 1,
            first_cut: self.first_cut + 1 + left_cuts,
            first_leaf: self.first_leaf + left_cuts + 1,
        };
        [Self { rows: left_rows, cuts: left_cuts, first_cut: self.first_cut + 1, ..self }, right]
    }

    /// Appends the number of rows in each leaf, in order.
    pub fn leaf_sizes(self, cuts: &[Cut], sizes: &mut Vec<u32>) {
        if self.cuts == 0 {
            return sizes.push(self.rows);
        }
        self.halves(cuts).into_iter().for_each(|half| half.leaf_sizes(cuts, sizes));
    }
}

/// Reorders `rows` into leaves of at most `leaf_size`, and returns the cuts.
pub(super) fn order(points: &Points, rows: &mut [u32], leaf_size: usize) -> Vec<Cut> {
    let mut cuts = Vec::with_capacity(2 * rows.len() / leaf_size);
    Splitter { points, leaf_size }.split(rows, &mut vec![0; rows.len()], 0, &mut cuts);
    cuts
}

struct Splitter<'a> {
    points: &'a Points<'a>,
    leaf_size: usize,
}

impl Splitter<'_> {
    fn split(&self, rows: &mut [u32], spare: &mut [u32], depth: usize, cuts: &mut Vec<Cut>) {
        if rows.len() <= self.leaf_size {
            return;
        }
        let sampled = if rows.len() > 256 { self.sampled::<32>(rows) } else { self.sampled::<8>(rows) };
        let Some((coordinate, mut threshold)) = sampled.or_else(|| self.around_first(rows)) else {
            rows.sort_unstable();
            return self.split_identical(rows.len(), cuts);
        };
        let value = self.points.column(coordinate);
        let mut middle = 0;
        if depth < SAMPLED_DEPTH {
            middle = partition(rows, spare, |row| value(row) <= threshold);
        }
        if middle == 0 || middle == rows.len() {
            middle = rows.len() / 2;
            let by_value = |a: &u32, b: &u32| value(*a).total_cmp(&value(*b)).then(a.cmp(b));
            threshold = value(*rows.select_nth_unstable_by(middle - 1, by_value).1);
        }

        let at = cuts.len();
        cuts.push(Cut { threshold, coordinate: coordinate as u32, left_rows: middle as u32, left_cuts: 0 });
        let parallel = rows.len() >= PARALLEL_ROWS;
        let ((left, right), (left_spare, right_spare)) =
            (rows.split_at_mut(middle), spare.split_at_mut(middle));
        let mut split_left = |cuts: &mut Vec<Cut>| {
            self.split(left, left_spare, depth + 1, cuts);
            cuts[at].left_cuts = (cuts.len() - at - 1) as u32;
        };
        if parallel {
            let mut later = Vec::new();
            rayon::join(|| split_left(cuts), || self.split(right, right_spare, depth + 1, &mut later));
            cuts.append(&mut later);
        } else {
            split_left(cuts);
            self.split(right, right_spare, depth + 1, cuts);
        }
    }

    fn split_identical(&self, len: usize, cuts: &mut Vec<Cut>) {
        if len > self.leaf_size {
            let leaves = len.div_ceil(self.leaf_size);
            let left = leaves / 2 * self.leaf_size;
            let (left_rows, left_cuts) = (left as u32, (leaves / 2 - 1) as u32);
            cuts.push(Cut { threshold: f64::INFINITY, coordinate: 0, left_rows, left_cuts });
            self.split_identical(left, cuts);
            self.split_identical(len - left, cuts);
        }
    }

    /// The coordinate that varies most over a sample, and where to cut it; none if the sample is one point.
    #[inline]
    fn sampled<const SIZE: usize>(&self, rows: &[u32]) -> Option<(usize, f64)> {
        let sample: [u32; SIZE] = std::array::from_fn(|i| rows[(2 * i + 1) * rows.len() / (2 * SIZE)]);
        let (mut best, mut mean, mut widest) = (0, 0.0, 0.0);
        for coordinate in 0..self.points.dim() {
            let value = self.points.column(coordinate);
            let origin = value(sample[0]);
            let gaps = sample[1..].iter().map(|&row| value(row) - origin);
            let (sum, squares) =
                gaps.fold((0.0, 0.0), |(sum, squares), gap| (sum + gap, squares + gap * gap));
            let spread = squares - sum * (sum / SIZE as f64);
            (best, mean, widest) = std::hint::select_unpredictable(
                spread > widest,
                (coordinate, origin + sum / SIZE as f64, spread),
                (best, mean, widest),
            );
        }
        if widest <= 0.0 {
            return None;
        }
        if SIZE > 8 {
            // Cutting at the mean would peel a common value, such as zero, away from the rest only slowly.
            let values = sample.map(self.points.column(best));
            let is_common = |value: &&f64| 2 * values.iter().filter(|other| other == value).count() > SIZE;
            if let Some(&common) = values[..3].iter().find(is_common) {
                return Some((best, beside(common, mean)));
            }
        }
        Some((best, mean))
    }

    /// A cut between the first row and any that differs from it; none if all are identical.
    fn around_first(&self, rows: &[u32]) -> Option<(usize, f64)> {
        (0..self.points.dim()).find_map(|coordinate| {
            let value = self.points.column(coordinate);
            let first = value(rows[0]);
            let other = rows.iter().map(|&row| value(row)).find(|&other| other != first)?;
            Some((coordinate, beside(first, other)))
        })
    }
}

/// The threshold that cuts just beside `value`, on the side of `toward`.
fn beside(value: f64, toward: f64) -> f64 {
    if toward > value { value } else { value.next_down() }
}

/// Moves the items that go left to the front, keeping the order on both sides, and returns their number.
#[inline(always)]
fn partition<T: Copy>(items: &mut [T], spare: &mut [T], goes_left: impl Fn(T) -> bool) -> usize {
    let spare = &mut spare[..items.len()];
    let mut left = 0;
    for at in 0..items.len() {
        let item = items[at];
        items[left] = item;
        spare[at - left] = item;
        left += usize::from(goes_left(item));
    }
    let right = items.len() - left;
    items[left..].copy_from_slice(&spare[..right]);
    left
}

/// A query on its way down the cuts.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Routed {
    pub row: u32,
    /// Its position in the caller's batch.
    pub position: u32,
}

/// Sorts queries by the leaf that they fall in, and writes each one's leaf to `homes`.
pub(super) fn route(
    (cuts, span): (&[Cut], Span),
    points: &Points,
    queries: &mut [Routed],
    spare: &mut [Routed],
    homes: &mut [u32],
) {
    if span.cuts == 0 || queries.is_empty() {
        return homes.fill(span.first_leaf);
    }
    let cut = cuts[span.first_cut as usize];
    let value = points.column(cut.coordinate as usize);
    let middle = partition(queries, spare, |query| value(query.row) <= cut.threshold);
    let parallel = queries.len() >= PARALLEL_ROWS;
    let (queries, spare, homes) =
        (queries.split_at_mut(middle), spare.split_at_mut(middle), homes.split_at_mut(middle));
    let [left, right] = span.halves(cuts);
    let mut route_left = || route((cuts, left), points, queries.0, spare.0, homes.0);
    let mut route_right = || route((cuts, right), points, queries.1, spare.1, homes.1);
    if parallel {
        rayon::join(route_left, route_right);
    } else {
        route_left();
        route_right();
    }
}
