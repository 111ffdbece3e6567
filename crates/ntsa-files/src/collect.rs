//! Gathers rows of cells into columns of numbers, in one pass.

use crate::cell::number::{self, Fault, Mark};
use crate::cell::{Kind, Missing};
use crate::groups::Labels;
use crate::layout::Layout;
use crate::limits::check_shape;
use crate::record::Record;
use crate::table::find_column;
use crate::time::dates::Dates;
use crate::{Error, ReadOptions};

/// The columns as they stand in the file, before any is taken for time.
#[derive(Default)]
pub(crate) struct RawTable {
    pub columns: Vec<RawColumn>,
    pub rows: usize,
    pub has_header: bool,
    pub labels: Option<Labels>,
    pub lines: LineNumbers,
    pub empty_rows: Vec<EmptyRows>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub(crate) struct RawColumn {
    pub name: String,
    pub is_named: bool,
    /// NaN where there is no number. Empty for the columns of dates and of group labels.
    pub values: Vec<f64>,
    pub dates: Option<Dates>,
    /// How many cells hold text.
    pub texts: usize,
    /// The first cell that is neither a number nor missing.
    pub problem: Option<Error>,
}

/// A run of empty rows between rows of data.
#[derive(Clone, Copy, Default)]
pub(crate) struct EmptyRows {
    pub before_row: usize,
    pub blank_lines: usize,
    /// Rows of separators alone, and empty rows of a sheet.
    pub bare_rows: usize,
}

/// The line of each row, stored only where it is not the line after the previous row's.
#[derive(Default)]
pub(crate) struct LineNumbers(Vec<(usize, u64)>);

impl LineNumbers {
    pub fn of(&self, row: usize) -> u64 {
        let jumps = self.0.partition_point(|&(first, _)| first <= row);
        let (first, line) = self.0[..jumps].last().copied().unwrap_or((0, 1));
        line + (row - first) as u64
    }
}

pub(crate) struct Collector<'a> {
    layout: Layout,
    missing: &'a Missing,
    table: RawTable,
    marks: Vec<Mark>,
    pending: EmptyRows,
    next_line: u64,
    comments_within: usize,
    pending_comments: usize,
    /// The first row that is labelled as a total. It is data only if more data follow.
    total: Option<Record>,
    has_seen_total: bool,
}

impl<'a> Collector<'a> {
    pub fn new(mut layout: Layout, options: &ReadOptions, missing: &'a Missing) -> Result<Self, Error> {
        let names = layout.names();
        let group = options.group.as_deref().map(|wanted| find_column(&names, wanted)).transpose()?;
        let columns =
            names.into_iter().zip(&layout.columns).enumerate().map(|(index, (name, column))| RawColumn {
                name,
                is_named: !column.name.is_empty(),
                dates: (column.kind == Kind::Time && group != Some(index))
                    .then(|| Dates::new(options.date_order)),
                ..RawColumn::default()
            });
        let table = RawTable {
            columns: columns.collect(),
            has_header: layout.has_header,
            labels: group.map(Labels::new),
            notes: std::mem::take(&mut layout.notes),
            ..RawTable::default()
        };
        let marks = layout.columns.iter().map(|column| column.mark).collect();
        let pending = EmptyRows::default();
        Ok(Self {
            layout,
            missing,
            table,
            marks,
            pending,
            next_line: 0,
            comments_within: 0,
            pending_comments: 0,
            total: None,
            has_seen_total: false,
        })
    }

    pub fn push(&mut self, record: &mut Record) -> Result<(), Error> {
        if record.line < self.layout.first_line {
            return Ok(());
        }
        if record.is_comment {
            self.pending_comments += 1;
        } else if record.len() == 0 {
            self.pending.blank_lines += 1;
        } else if record.is_blank() {
            self.pending.bare_rows += 1;
        } else if !self.has_seen_total && is_total(record) {
            (self.total, self.has_seen_total) = (Some(record.clone()), true);
        } else {
            if let Some(mut total) = self.total.take() {
                self.push_data(&mut total)?;
            }
            self.push_data(record)?;
        }
        Ok(())
    }

    fn push_data(&mut self, record: &mut Record) -> Result<(), Error> {
        self.layout.fit(record)?;
        check_shape(self.table.rows + 1, self.table.columns.len())?;
        if record.line != self.next_line {
            self.note_jump(record.line);
        }
        self.push_cells(record)?;
        (self.table.rows, self.next_line) = (self.table.rows + 1, record.line + 1);
        Ok(())
    }

    /// Empty rows and comments count only once data follow them.
    fn note_jump(&mut self, line: u64) {
        self.table.lines.0.push((self.table.rows, line));
        self.comments_within += std::mem::take(&mut self.pending_comments);
        let mut empty = EmptyRows { before_row: self.table.rows, ..std::mem::take(&mut self.pending) };
        if self.layout.is_double_spaced {
            empty.blank_lines = empty.blank_lines.saturating_sub(empty.bare_rows) / 2;
        }
        if empty.blank_lines + empty.bare_rows > 0 {
            self.table.empty_rows.push(empty);
        }
    }

    fn push_cells(&mut self, record: &Record) -> Result<(), Error> {
        for (index, (column, mark)) in self.table.columns.iter_mut().zip(&mut self.marks).enumerate() {
            let cell = record.cell(index);
            if let Some(labels) = self.table.labels.as_mut().filter(|labels| labels.column == index) {
                labels.push(cell, record.line, &column.name)?;
            } else if let Some(dates) = &mut column.dates {
                dates.push(cell, record.line, &column.name);
            } else {
                column.values.push(number::sample(cell, mark, self.missing).unwrap_or_else(|fault| {
                    column.texts += usize::from(fault == Fault::Text);
                    column.problem.get_or_insert_with(|| fault.at(record.line, &column.name, cell));
                    f64::NAN
                }));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> RawTable {
        if self.layout.is_double_spaced {
            self.table.notes.push("every second line is empty; this was read as double spacing".into());
        }
        if let Some(total) = self.total {
            self.table.notes.push(format!("the row of totals on line {} was skipped", total.line));
        }
        if self.comments_within > 0 {
            self.table
                .notes
                .push(format!("comment lines skipped between rows of data: {}", self.comments_within));
        }
        self.table
    }
}

fn is_total(record: &Record) -> bool {
    const LABELS: [&[u8]; 5] = [b"total", b"totals", b"sum", b"mean", b"average"];
    let first = if record.len() > 1 { record.cell(0) } else { &[] };
    first.first().is_some_and(u8::is_ascii_alphabetic)
        && LABELS.iter().any(|label| label.eq_ignore_ascii_case(first))
}
