//! The sizes past which a file is refused.

/// The largest input other than a workbook, in bytes (4 GiB).
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The largest workbook, in bytes (256 MiB). It is compressed, and is held in memory while it is read.
pub const MAX_WORKBOOK_BYTES: u64 = 256 << 20;

/// The longest line of text, in bytes (4 MiB).
pub const MAX_LINE_BYTES: usize = 4 << 20;

/// What any compressed file may expand to, in bytes (256 MiB). Its cells, at 8 bytes each, may take as much.
pub const FREE_EXPANSION_BYTES: u64 = 256 << 20;

/// How many times its own size a compressed file may expand to, once past [`FREE_EXPANSION_BYTES`].
pub const EXPANSION_RATIO: u64 = 32;
