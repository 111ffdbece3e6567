//! The options that say how to read a file, and the series that come out of it.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ntsa_analysis::TimeStep;
use ntsa_embedding::{Groups, Pooling, Series};
use ntsa_files::{Column, DateOrder, ReadOptions, Table, TimeColumn};
use ntsa_report::Subject;

use crate::{Error, Result, destination::Destination, session::tell};

#[derive(Clone, Copy, ValueEnum)]
enum Pool {
    /// Centre each group on its own mean
    #[value(alias = "centered")]
    Centred,
    /// Use the values as they are
    Raw,
}

/// A file, and how to read it.
#[derive(Args)]
pub struct Input {
    /// CSV, TSV, aligned text, .xlsx or .npy; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Reading the file", next_display_order = 500)]
pub struct Reading {
    /// The series, by name or position from 1; needed if the file holds several
    #[arg(long, short)]
    pub column: Option<String>,
    /// The time column, or `none` to take rows as they come [default: a leading column of times]
    #[arg(long, value_name = "COLUMN|none")]
    time: Option<TimeColumn>,
    /// The time between rows, for a file without times
    #[arg(long, value_name = "STEP", value_parser = positive)]
    dt: Option<f64>,
    /// A column that names each row's site, trial or subject
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// How groups are combined
    #[arg(long, value_enum, default_value = "centred")]
    pool: Pool,
    /// A value that stands for a missing sample, such as -999; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The sheet of a workbook, by name or position
    #[arg(long)]
    sheet: Option<String>,
    /// The character between cells, `tab` or `space` [default: detected]
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<u8>,
    /// The decimal mark [default: detected]
    #[arg(long, value_name = ".|,")]
    decimal: Option<char>,
    /// Whether 01/02/2020 has the day or the month first [default: detected]
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
    /// Whether the first row holds names [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
}

fn positive(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&value: &f64| value.is_normal() && value > 0.0)
        .ok_or("give a number above zero")
}

fn separator(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[character] => Ok(character),
        _ => Err("give one character, `tab` or `space`"),
    }
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let time = self.time.clone().unwrap_or_default();
        let Self { separator, decimal, date_order, header, .. } = *self;
        let (group, sheet, missing) = (self.group.clone(), self.sheet.clone(), self.missing.clone());
        ReadOptions { time, group, sheet, missing, separator, decimal, date_order, header }
    }

    pub fn load(&self, file: &Path) -> Result<Dataset> {
        let table = match file == "-" {
            true => ntsa_files::read_stream(std::io::stdin().lock(), &self.options()),
            false => ntsa_files::read_path(file, &self.options()),
        };
        let table = table.map_err(|source| Error::Read { path: file.into(), source: source.into() })?;
        table.notes().iter().for_each(|note| tell("note", note));
        let pooling = if matches!(self.pool, Pool::Raw) { Pooling::Raw } else { Pooling::Centred };
        Ok(Dataset { table, pooling, chosen: self.column.clone(), dt: self.dt })
    }
}

impl Input {
    pub fn load(&self) -> Result<Dataset> {
        self.reading.load(&self.file)
    }

    /// Checks an output path against this input.
    pub fn destination(&self, path: Option<&PathBuf>) -> Result<Option<Destination>> {
        path.map(|path| Destination::new(path, Some(&self.file))).transpose()
    }
}

/// A series with its column's name.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub name: &'a str,
    pub series: Series<'a>,
}

pub type Channel<'a> = (&'a str, std::result::Result<&'a [f64], ntsa_files::Error>);

pub struct Dataset {
    pub table: Table,
    pooling: Pooling,
    chosen: Option<String>,
    dt: Option<f64>,
}

impl Dataset {
    /// The series of `--column`, or the only one.
    pub fn series(&self) -> Result<Named<'_>> {
        self.column(self.chosen.as_deref())
    }

    /// The series that `--column` lists, or the only one.
    pub fn variables(&self) -> Result<Vec<Named<'_>>> {
        self.chosen.as_deref().map_or_else(|| Ok(vec![self.series()?]), |list| self.columns(list))
    }

    /// The columns in a list with commas between them. A name may hold commas itself.
    pub fn columns(&self, list: &str) -> Result<Vec<Named<'_>>> {
        match self.column(Some(list)) {
            Err(_) if list.contains(',') => {
                list.split(',').map(|name| self.column(Some(name.trim()))).collect()
            }
            whole => Ok(vec![whole?]),
        }
    }

    pub fn column(&self, name: Option<&str>) -> Result<Named<'_>> {
        let Column { name, values } = self.table.column(name)?;
        Ok(Named { name, series: self.series_of(values)? })
    }

    /// Every series' values, or what is wrong with them.
    pub fn channels(&self) -> Result<Vec<Channel<'_>>> {
        let all = self.table.series();
        if all.is_empty() {
            self.table.column(None)?;
        }
        Ok(all.into_iter().map(|(name, column)| (name, column.map(|column| column.values))).collect())
    }

    pub fn series_of<'a>(&'a self, values: &'a [f64]) -> Result<Series<'a>> {
        let groups = Groups::starting_at(self.table.group_starts()).map_err(ntsa_embedding::Error::from)?;
        Ok(Series { values, groups, pooling: self.pooling })
    }

    /// Lends a column as the subject of a figure.
    pub fn with_subject<T>(&self, column: Named, draw: impl FnOnce(&Subject) -> T) -> T {
        let label = |row, ahead| self.table.time_label(row, ahead);
        let time_label = self.table.time_name().map(|_| &label as &dyn Fn(usize, isize) -> Option<String>);
        draw(&Subject { name: column.name, series: column.series, step: self.time_step(), time_label })
    }

    pub fn time_step(&self) -> Option<TimeStep> {
        let own =
            self.table.time_step().map(|step| TimeStep { size: step.size, unit: step.unit.map(Into::into) });
        self.dt.map(|size| TimeStep { size, unit: None }).or(own)
    }

    /// A number of samples, with the time that they take if that is known.
    pub fn duration(&self, samples: impl TryInto<i64>) -> String {
        ntsa_analysis::duration(samples, self.time_step().as_ref())
    }
}
