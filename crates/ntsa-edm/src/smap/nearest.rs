//! Fits that use only each query's nearest states.

use rayon::prelude::*;

use super::{TunedSmap, frame::Frame, solve};
use crate::{Error, Library, Queries};

/// The most neighbours, of all queries together, that are held at once.
const HELD: usize = 1 << 22;

/// Writes `width` values for each query, as [`solve::fit`] does.
pub(super) fn fit(
    smap: TunedSmap,
    count: usize,
    frame: &Frame,
    library: &Library,
    queries: &Queries,
    fits: &mut [f64],
    width: usize,
) -> Result<(), Error> {
    let (positions, at_once) = (frame.positions(), HELD.div_ceil(count));
    for (rows, fits) in queries.rows.chunks(at_once).zip(fits.chunks_mut(at_once * width)) {
        let table = library.nearest(&Queries { rows, ..queries.clone() }, count)?;
        let tasks = frame.batch(queries, rows).into_par_iter().zip(fits.par_chunks_mut(width));
        tasks.enumerate().filter(|(_, (query, _))| query.eligible > 0).try_for_each(
            |(at, (query, fit))| {
                let (rows, distances) = table.get(at);
                let near =
                    rows.iter().zip(distances).map(|(&row, &distance)| (positions[row as usize], distance));
                solve::fit_among(frame, &query, near.collect(), smap, fit);
                queries.progress.check()
            },
        )?;
    }
    Ok(())
}
