//! A first reader of plain CSV and `.npy` files.
#![allow(missing_docs)]
use crate::{Error, ReadOptions};
use std::io::{BufRead, Read};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column<'a> {
    pub name: &'a str,
    pub values: &'a [f64],
}
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeStep {
    pub size: f64,
    pub unit: Option<&'static str>,
}
#[derive(Clone, Debug)]
pub struct Table {
    names: Vec<String>,
    columns: Vec<Vec<f64>>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
    pub fn notes(&self) -> &[String] {
        &[]
    }
    pub fn series_names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }
    pub fn series(&self) -> Vec<(&str, Result<Column<'_>, Error>)> {
        self.names.iter().map(|name| (name.as_str(), self.column(Some(name)))).collect()
    }
    pub fn column(&self, wanted: Option<&str>) -> Result<Column<'_>, Error> {
        let index = match wanted {
            None if self.names.len() == 1 => 0,
            None => return Err(Error::SeveralSeries { series: self.names.clone() }),
            Some(wanted) => (0..self.names.len())
                .find(|&i| self.names[i] == wanted || (i + 1).to_string() == wanted)
                .ok_or_else(|| Error::NoSuchColumn { wanted: wanted.into(), columns: self.names.clone() })?,
        };
        Ok(Column { name: &self.names[index], values: &self.columns[index] })
    }
    pub fn group_starts(&self) -> &[usize] {
        &[]
    }
    pub fn group_name(&self, _row: usize) -> Option<&str> {
        None
    }
    pub fn time_step(&self) -> Option<TimeStep> {
        None
    }
    pub fn time_label(&self, _row: usize, _ahead: isize) -> Option<String> {
        None
    }
    pub fn time_name(&self) -> Option<&str> {
        None
    }
}

pub fn read_path(path: &std::path::Path, options: &ReadOptions) -> Result<Table, Error> {
    read_stream(std::fs::File::open(path)?, options)
}

pub fn read_stream(reader: impl Read, options: &ReadOptions) -> Result<Table, Error> {
    options.check()?;
    let mut reader = std::io::BufReader::new(reader);
    if reader.fill_buf()?.starts_with(b"\x93NUMPY") {
        return Ok(Table { names: vec!["1".into()], columns: vec![npyz::NpyFile::new(reader)?.into_vec()?] });
    }
    let mut reader = csv::Reader::from_reader(reader);
    let names: Vec<String> =
        reader.headers().map_err(std::io::Error::from)?.iter().map(String::from).collect();
    crate::limits::check_shape(0, names.len())?;
    let mut columns = vec![Vec::new(); names.len()];
    for record in reader.byte_records() {
        for (column, cell) in columns.iter_mut().zip(&record.map_err(std::io::Error::from)?) {
            column.push(fast_float2::parse(cell).unwrap_or(f64::NAN));
        }
    }
    Ok(Table { names, columns })
}

pub fn follow<R: BufRead>(
    reader: R,
    _column: Option<&str>,
    _options: &ReadOptions,
) -> impl Iterator<Item = Result<f64, Error>> + use<R> {
    reader
        .lines()
        .filter_map(|line| line.map(|line| line.trim().parse().ok()).map_err(Error::from).transpose())
}
