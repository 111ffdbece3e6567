//! gzip around any other format.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::bytes::{damaged_by, drain};
use crate::Error;
use crate::expansion::Expansion;

const FORMAT: &str = "gzip-compressed file";

/// Hands the contents of all members, one after another, to `read_inner`.
pub(crate) fn read<T>(
    reader: &mut dyn Read,
    expansion: &Expansion,
    read_inner: impl FnOnce(&mut dyn Read) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut inflated = expansion.inflated(Decoder { gzip: MultiGzDecoder::new(reader), expansion });
    let contents = read_inner(&mut inflated)?;
    drain(inflated)?;
    Ok(contents)
}

/// About how many cells end in this text: one at each byte that can separate cells, with a run of spaces as one.
pub(crate) fn cells_in_text(text: &[u8]) -> usize {
    let is_within_cell = |byte: u8| byte.is_ascii_alphanumeric() || b".+-\"\0".contains(&byte);
    let ends_cell = |pair: &&[u8]| !is_within_cell(pair[1]) && !matches!(*pair, b"  " | b"\r\n");
    text.windows(2).filter(ends_cell).count()
}

/// Blames its faults on the gzip layer, and not on the format inside.
struct Decoder<'a, R> {
    gzip: MultiGzDecoder<R>,
    expansion: &'a Expansion,
}

impl<R: Read> Read for Decoder<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.gzip.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => io::Error::other(self.expansion.fail(damaged_by(FORMAT, &error))),
        })
    }
}
