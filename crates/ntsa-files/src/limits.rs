//! The sizes past which a file is refused.

/// The largest text or `.npy` input, in bytes (4 GiB).
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The largest workbook, in bytes (256 MiB). It is compressed, and is held in memory while it is read.
pub const MAX_WORKBOOK_BYTES: u64 = 256 << 20;

/// The longest line of text, in bytes (4 MiB).
pub const MAX_LINE_BYTES: usize = 4 << 20;
