//! The entry points, which tell the format from the first bytes.

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use ntsa_table::{Arrangement, Draft, Table};

use crate::cell::Missing;
use crate::{Error, MAX_FILE_BYTES, MAX_WORKBOOK_BYTES, ReadOptions, npy, text, workbook};

/// A label of the `by` column, with the table of its rows or the reason why they make none.
pub type Part = (String, Result<Table, ntsa_table::Error>);

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const OLD_OFFICE_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

/// Reads a text, `.xlsx` or `.npy` file. The contents tell the format, whatever the extension.
///
/// # Errors
///
/// If the file cannot be opened, is past a limit, is ambiguous, or has times that are not evenly spaced. A
/// bad cell in a series is an error only when [`Table::column`] asks for that series.
pub fn read_path(path: &Path, options: &ReadOptions) -> Result<Table, Error> {
    read_stream(open(path)?, options)
}

/// Reads standard input or any other stream to its end, in the formats of [`read_path`]. It need not be
/// buffered.
///
/// # Errors
///
/// As for [`read_path`].
pub fn read_stream(mut reader: impl Read, options: &ReadOptions) -> Result<Table, Error> {
    Ok(read_draft(&mut reader, None, options)?.arrange(&arrangement(options))?)
}

/// Reads a file as one table for each label of the column `by`, in order of first appearance. Each has its
/// own calendar, and bad times in one leave the others alone.
///
/// # Errors
///
/// As for [`read_path`], and if a label is missing.
pub fn read_path_by(path: &Path, by: &str, options: &ReadOptions) -> Result<Vec<Part>, Error> {
    read_stream_by(open(path)?, by, options)
}

/// Reads a stream to its end, as [`read_path_by`] reads a file.
///
/// # Errors
///
/// As for [`read_path_by`].
pub fn read_stream_by(mut reader: impl Read, by: &str, options: &ReadOptions) -> Result<Vec<Part>, Error> {
    Ok(read_draft(&mut reader, Some(by), options)?.arrange_by(by, &arrangement(options))?)
}

fn open(path: &Path) -> Result<File, Error> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(Error::FileTooLarge { limit: MAX_FILE_BYTES });
    }
    Ok(file)
}

fn arrangement(options: &ReadOptions) -> Arrangement {
    let ReadOptions { time, group, names, resample, keep_sentinels, .. } = options.clone();
    Arrangement { time, group, names, resample, keep_sentinels }
}

/// Not generic, so that the readers are compiled once, with this crate's optimisation level.
fn read_draft(reader: &mut dyn Read, by: Option<&str>, options: &ReadOptions) -> Result<Draft, Error> {
    options.check()?;
    let missing = Missing::new(options);
    let mut magic = Vec::new();
    reader.take(npy::MAGIC.len() as u64).read_to_end(&mut magic)?;
    let reader = magic.as_slice().chain(reader);

    let draft = if magic.starts_with(ZIP_MAGIC) {
        let mut bytes = Vec::new();
        if reader.take(MAX_WORKBOOK_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_WORKBOOK_BYTES {
            return Err(Error::FileTooLarge { limit: MAX_WORKBOOK_BYTES });
        }
        contain_panic(workbook::FORMAT, || workbook::read(&bytes, by, options, &missing))
    } else if magic.starts_with(OLD_OFFICE_MAGIC) {
        let found = "an old .xls or a password-protected workbook".into();
        Err(Error::Unsupported { found, advice: "save it as a plain .xlsx or as CSV" })
    } else if options.sheet.is_some() {
        Err(Error::Unsupported { found: "not a workbook".into(), advice: "leave out --sheet" })
    } else if magic == npy::MAGIC {
        contain_panic(npy::FORMAT, || npy::read(reader, &missing))
    } else {
        text::read(reader, by, options, &missing)
    };
    Ok(draft?.with_missing_values(missing.sentinels))
}

/// The parsers of binary formats trust some of the sizes and indices in a file, and a corrupt one can trip
/// them.
fn contain_panic<T>(format: &'static str, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(Error::Damaged { format, reason: "it is corrupt".into() }))
}
