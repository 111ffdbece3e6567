//! Splits lines into cells.

use std::io::Read;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use ntsa_table::check_shape;

use super::lines::Lines;
use crate::record::Record;
use crate::separator::Separator;
use crate::{Error, MAX_LINE_BYTES};

pub(crate) struct Splitter {
    separator: Separator,
    csv: csv_core::Reader,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        let delimiter = if let Separator::Byte(byte) = separator { byte } else { 0 };
        Self {
            separator,
            csv: ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build(),
        }
    }

    /// Reads the next row into `record`. Returns false at the end of the input.
    pub fn read(&mut self, lines: &mut Lines<impl Read>, record: &mut Record) -> Result<bool, Error> {
        record.reset(lines.number() + 1);
        let Some(mut line) = lines.next()? else { return Ok(false) };
        if let Some(comment) = comment_text(line) {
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
            // A comment may hold a stray quote, which must not swallow the lines below.
            _ if record.has_quotes && !record.is_comment => {
                let mut is_complete = self.unquote(line, record);
                while !is_complete {
                    let line = lines.next()?.filter(|_| record.bytes.len() <= MAX_LINE_BYTES);
                    is_complete = self.unquote(line.ok_or(Error::OpenQuote { line: record.line })?, record);
                }
            }
            separator => {
                record.bytes.extend_from_slice(line);
                let mut start = 0;
                if let Separator::Byte(byte) = separator {
                    for end in memchr::memchr_iter(byte, line) {
                        record.spans.push(start..end);
                        start = end + 1;
                    }
                }
                record.spans.push(start..line.len());
            }
        }
        check_shape(1, record.len())?;
        Ok(true)
    }

    /// Adds one line's cells to the record. Returns false if a quoted cell goes on in the next line.
    fn unquote(&mut self, line: &[u8], record: &mut Record) -> bool {
        let mut written = record.bytes.len();
        record.bytes.resize(written + line.len() + 2, 0);
        let mut is_complete = false;
        for mut input in [line, b"\n"] {
            while !input.is_empty() {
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

/// The text of a comment line, after its mark.
fn comment_text(line: &[u8]) -> Option<&[u8]> {
    const SPREADSHEET_ERRORS: [&[u8]; 8] =
        [b"N/A", b"DIV/0!", b"VALUE!", b"REF!", b"NAME?", b"NUM!", b"NULL!", b"NV"];
    let is_error = |rest: &[u8]| {
        SPREADSHEET_ERRORS.iter().any(|error| {
            rest.split_at_checked(error.len()).is_some_and(|(start, after)| {
                start.eq_ignore_ascii_case(error) && !after.first().is_some_and(u8::is_ascii_alphanumeric)
            })
        })
    };
    match line.trim_ascii_start() {
        [b'#', rest @ ..] if !is_error(rest) => Some(rest),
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
