use crate::Neighbor;

/// The most entries (queries × neighbours) that a [`NeighborTable`] may hold: 12 GiB.
pub const MAX_TABLE_ENTRIES: usize = 1 << 30;

/// Fills the places of neighbours and points that do not exist.
pub(crate) const NO_ROW: u32 = u32::MAX;

/// The neighbours of a batch of queries: computed once, and used for any number of targets.
///
/// Queries are numbered by their position in the batch. Each has its neighbours nearest first, ties going
/// to the lower row. It has fewer than `k` if fewer rows were eligible, and none if it is incomplete.
#[derive(Debug, Clone)]
pub struct NeighborTable {
    pub(crate) width: usize,
    /// Where each query's entries lie, in units of `width`: they are stored in the order of the search.
    pub(crate) places: Vec<u32>,
    pub(crate) rows: Vec<u32>,
    pub(crate) distances: Vec<f64>,
}

impl NeighborTable {
    /// The number of queries.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether the batch had no queries.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The rows and distances of a query's neighbours, as two slices of equal length.
    #[inline]
    pub fn get(&self, query: usize) -> (&[u32], &[f64]) {
        let Some(&place) = self.places.get(query).filter(|&&place| place != NO_ROW) else {
            return (&[], &[]);
        };
        let start = place as usize * self.width;
        let mut rows = &self.rows[start..start + self.width];
        while let [found @ .., NO_ROW] = rows {
            rows = found;
        }
        (rows, &self.distances[start..start + rows.len()])
    }

    /// A query's neighbours, one by one.
    #[inline]
    pub fn neighbors(&self, query: usize) -> impl ExactSizeIterator<Item = Neighbor> + '_ {
        let (rows, distances) = self.get(query);
        rows.iter().zip(distances).map(|(&row, &distance)| Neighbor { row: row as usize, distance })
    }
}

/// A list of [`Neighbor`]s for each query.
#[cfg(feature = "serde")]
impl serde::Serialize for NeighborTable {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|query| self.neighbors(query).collect::<Vec<_>>()))
    }
}
