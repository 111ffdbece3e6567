//! Why a binary or compressed file could not be read.

use ntsa_table::name_list;

/// Why a binary or compressed file could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum RecordingError {
    /// The contents are past both [`FREE_EXPANSION_BYTES`](crate::FREE_EXPANSION_BYTES) and
    /// [`EXPANSION_RATIO`](crate::EXPANSION_RATIO).
    #[error(
        "{compressed_bytes} bytes of this compressed file expand past the limit of {} MiB; \
         if it is genuine, unpack it or save it without compression",
        limit >> 20
    )]
    ExpandsTooFar { compressed_bytes: u64, limit: u64 },
    /// A MAT or `.npz` file has variables, but none that makes a series.
    #[error(
        "the file has no vector or matrix of real numbers, only {}; save the series as a variable of its own",
        name_list(others)
    )]
    NoArrays { others: Vec<String> },
}
