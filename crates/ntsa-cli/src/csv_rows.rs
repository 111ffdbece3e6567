//! An answer's rows as CSV.

use std::{borrow::Cow, io};

use ntsa_analysis::show::{Cell, Rows};

pub fn write(rows: &Rows, out: &mut dyn io::Write, with_header: bool) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    let mut write = || {
        if with_header {
            writer.write_record(
                rows.columns().iter().map(|column| inert((&column.name).into()).into_owned()),
            )?;
        }
        let mut record = Vec::new();
        for row in 0..rows.len() {
            record.clear();
            record.extend(rows.columns().iter().map(|column| match column.cell(row) {
                Cell::Missing => Cell::Text("".into()),
                Cell::Text(text) => Cell::Text(inert(text)),
                number => number,
            }));
            writer.serialize(&record)?;
        }
        Ok(writer.flush()?)
    };
    write().map_err(|error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
fn inert(text: Cow<str>) -> Cow<str> {
    let is_formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula && !text.parse::<f64>().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text
    }
}
