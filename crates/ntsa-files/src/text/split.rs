//! Splits lines into cells.

use std::io::Read;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use ntsa_table::check_shape;

use super::lines::Lines;
use super::quotes::{OpenQuote, ditto_marks};
use crate::cell::{failure, trim};
use crate::record::Record;
use crate::separator::Separator;
use crate::{Error, MAX_LINE_BYTES};

pub(crate) struct Splitter {
    separator: Separator,
    csv: csv_core::Reader,
    /// The number of cells in the last row.
    width: usize,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        let delimiter = if let Separator::Byte(byte) = separator { byte } else { 0 };
        Self {
            separator,
            width: 0,
            csv: ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build(),
        }
    }

    /// Reads the next row into `record`. Returns false at the end of the input.
    pub fn read(&mut self, lines: &mut Lines<impl Read>, record: &mut Record) -> Result<bool, Error> {
        record.reset(lines.number() + 1);
        let Some(mut line) = lines.next()? else { return Ok(false) };
        if let Some(comment) = comment_text(line, self.separator) {
            let is_bare = comment.first().is_some_and(|byte| !byte.is_ascii_whitespace());
            record.has_bare_hash = is_bare && line.trim_ascii_start().starts_with(b"#");
            (line, record.is_comment) = (comment, true);
        }
        // Ctrl-Z ends the files of some old loggers.
        if matches!(line.trim_ascii(), b"" | b"\x1a")
            && (self.separator != Separator::Byte(b'\t') || !line.contains(&b'\t'))
        {
            return Ok(true);
        }
        record.has_quotes = memchr::memchr(b'"', line).is_some();
        match self.separator {
            Separator::Spaces => split_at_spaces(line, record),
            _ if !record.has_quotes => split_plainly(line, self.separator, record),
            _ => {
                let is_complete = self.unquote(line, record);
                if !is_complete || record.len() < self.width {
                    let line = line.to_vec();
                    self.settle_quotes(&line, is_complete, lines, record)?;
                }
            }
        }
        check_shape(1, record.len())?;
        if !record.is_comment {
            self.width = record.len();
        }
        Ok(true)
    }

    /// Finishes a row that its quotes leave open or short: by reading on, or by taking them as plain text.
    fn settle_quotes(
        &mut self,
        line: &[u8],
        mut is_complete: bool,
        lines: &mut Lines<impl Read>,
        record: &mut Record,
    ) -> Result<(), Error> {
        let dittos = ditto_marks(line, self.separator, self.width);
        let is_plain_text = if is_complete || dittos > 1 {
            dittos > 0
        } else {
            let mut quote = OpenQuote::new(line, self.separator, self.width);
            record.is_comment || lines.look_ahead(|below| quote.is_stray(below))?.unwrap_or(dittos > 0)
        };
        if is_plain_text {
            self.csv.reset();
            record.bytes.clear();
            record.spans.clear();
            split_plainly(line, self.separator, record);
            return Ok(());
        }
        while !is_complete {
            let line = lines.next()?.filter(|_| record.bytes.len() <= MAX_LINE_BYTES);
            is_complete = self.unquote(line.ok_or(Error::OpenQuote { line: record.line })?, record);
        }
        Ok(())
    }

    /// Adds one line's cells to the record. Returns false if a quoted cell goes on in the next line.
    fn unquote(&mut self, line: &[u8], record: &mut Record) -> bool {
        let mut written = record.bytes.len();
        record.bytes.resize(written + line.len() + 2, 0);
        let mut is_complete = false;
        for mut input in [line, b"\n"] {
            while !input.is_empty() {
                // The parser takes a quote for text if a space comes before it.
                if input[0] == b' ' && written == record.spans.last().map_or(0, |last| last.end) {
                    let padding = input.iter().take_while(|&&byte| byte == b' ').count();
                    input = &input[if input.get(padding) == Some(&b'"') { padding } else { 0 }..];
                }
                let (result, read, wrote) = self.csv.read_field(input, &mut record.bytes[written..]);
                (input, written) = (&input[read..], written + wrote);
                if let ReadFieldResult::Field { record_end } = result {
                    record.spans.push(record.spans.last().map_or(0, |last| last.end)..written);
                    is_complete = record_end;
                }
            }
        }
        record.bytes.truncate(written);
        is_complete
    }
}

#[inline]
fn split_plainly(line: &[u8], separator: Separator, record: &mut Record) {
    record.bytes.extend_from_slice(line);
    let mut start = 0;
    if let Separator::Byte(byte) = separator {
        // Cells are so short that a fresh search for each costs more than a look at every byte.
        let (blocks, rest) = line.as_chunks::<16>();
        let mut last = [!byte; 16];
        last[..rest.len()].copy_from_slice(rest);
        for (nth, block) in blocks.iter().chain([&last]).enumerate() {
            let mut hits = wide::u8x16::from_array(*block).simd_eq(wide::u8x16::splat(byte)).to_bitmask();
            while hits != 0 {
                let end = 16 * nth + hits.trailing_zeros() as usize;
                record.spans.push(start..end);
                (start, hits) = (end + 1, hits & (hits - 1));
            }
        }
    }
    record.spans.push(start..line.len());
}

/// The text of a comment line, after its mark.
fn comment_text(line: &[u8], separator: Separator) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    let starts_with_error = || {
        let ends_cell = |byte: &u8| b",;|\t".contains(byte) || separator == Separator::from_byte(*byte);
        line.split(ends_cell).next().map(trim).is_some_and(failure::is_spreadsheet_error)
    };
    match line {
        [b'#', rest @ ..] if !starts_with_error() => Some(rest),
        [b'%', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        [b'`', b'`', b'`', ..] => Some(b""),
        _ => None,
    }
}

/// The spans are positions in the line, which is what places the cells of a short row.
fn split_at_spaces(line: &[u8], record: &mut Record) {
    record.bytes.extend_from_slice(line);
    let mut start = 0;
    while let Some(padding) = line[start..].iter().position(|byte| !byte.is_ascii_whitespace()) {
        start += padding;
        let quoted = line[start..].strip_prefix(b"\"").and_then(|rest| memchr::memchr(b'"', rest));
        let from = start + quoted.map_or(0, |length| length + 2);
        let end =
            line[from..].iter().position(u8::is_ascii_whitespace).map_or(line.len(), |length| from + length);
        record.spans.push(start..end);
        start = end;
    }
}
