//! Results with one row for each item, written as CSV or as a JSON list of objects without a copy of either.

use std::{borrow::Cow, io, ops::Range};

use ntsa_edm::DMatrix;
use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::text;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Count(i64),
    /// NaN is missing.
    Number(f64),
    Text(Cow<'a, str>),
}

impl Cell<'_> {
    pub const MISSING: Self = Self::Number(f64::NAN);
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Self::Count(count as i64)
    }
}

impl From<isize> for Cell<'_> {
    fn from(count: isize) -> Self {
        Self::Count(count as i64)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::MISSING, Into::into)
    }
}

type Source<'a> = Box<dyn Fn(usize) -> Cell<'a> + 'a>;

/// One JSON key. With several parts it is a list there, and a CSV column for each part.
struct Field<'a> {
    key: String,
    parts: Vec<(String, Source<'a>)>,
}

pub struct Rows<'a> {
    range: Range<usize>,
    fields: Vec<Field<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(len: usize) -> Self {
        Self { range: 0..len, fields: Vec::new() }
    }

    pub fn starting_at(self, first: usize) -> Self {
        Self { range: first..self.range.end, ..self }
    }

    pub fn with<C: Into<Cell<'a>>>(mut self, name: &str, cell: impl Fn(usize) -> C + 'a) -> Self {
        let source: Source = Box::new(move |row| cell(row).into());
        self.fields.push(Field { key: name.into(), parts: vec![(name.into(), source)] });
        self
    }

    /// Adds the columns of a matrix. Several are told apart by `labels`.
    pub fn with_matrix(mut self, name: &str, matrix: &'a DMatrix<f64>, labels: &[impl AsRef<str>]) -> Self {
        let part = |column: usize| -> (String, Source<'a>) {
            let title =
                if matrix.ncols() == 1 { name.into() } else { format!("{name}_{}", labels[column].as_ref()) };
            (title, Box::new(move |row| matrix[(row, column)].into()))
        };
        self.fields.push(Field { key: name.into(), parts: (0..matrix.ncols()).map(part).collect() });
        self
    }

    fn columns(&self) -> impl Iterator<Item = &(String, Source<'a>)> {
        self.fields.iter().flat_map(|field| &field.parts)
    }

    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.write_csv_with(out, true)
    }

    pub fn write_csv_with(&self, out: &mut dyn io::Write, header: bool) -> io::Result<()> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        let mut write = || {
            if header {
                writer.write_record(self.columns().map(|(name, _)| inert(name.into()).into_owned()))?;
            }
            let mut record = Vec::new();
            for row in self.range.clone() {
                record.clear();
                record.extend(self.columns().map(|(_, cell)| match cell(row) {
                    Cell::Number(number) if number.is_nan() => Cell::Text("".into()),
                    Cell::Text(text) => Cell::Text(inert(text)),
                    other => other,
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

    /// The first `most` rows, aligned for reading.
    pub fn preview(&self, most: usize) -> String {
        let shown = |cell| match cell {
            Cell::Count(count) => count.to_string(),
            Cell::Number(number) => text::number(number),
            Cell::Text(text) => text.into_owned(),
        };
        let body = self
            .range
            .clone()
            .take(most)
            .map(|row| self.columns().map(|(_, cell)| shown(cell(row))).collect());
        let table = text::table(self.columns().map(|(name, _)| name.clone()).collect(), body);
        match self.range.len().saturating_sub(most) {
            0 => table,
            more => format!("{table}\n… and {more} more rows; --output FILE.csv writes them all"),
        }
    }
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

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.range.clone().map(|row| Row(&self.fields, row)))
    }
}

struct Row<'r, 'a>(&'r [Field<'a>], usize);

impl Serialize for Row<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for Field { key, parts } in self.0 {
            match parts.as_slice() {
                [(_, cell)] => map.serialize_entry(key, &cell(self.1))?,
                _ => {
                    map.serialize_entry(key, &parts.iter().map(|(_, cell)| cell(self.1)).collect::<Vec<_>>())?
                }
            }
        }
        map.end()
    }
}
