//! Gathers rows of cells into columns of numbers, in one pass.

use ntsa_table::{Cells, Dates, Draft, EmptyRows, Labels, LineNumbers, Numbers, check_shape, find_column};

use crate::cell::number::{self, Mark};
use crate::cell::{Kind, Missing};
use crate::layout::Layout;
use crate::record::Record;
use crate::{Error, ReadOptions};

/// A column that is being filled.
enum Filling {
    Numbers(Numbers, Mark),
    Dates(Dates),
    Labels(Labels),
}

pub(crate) struct Collector<'a> {
    layout: Layout,
    missing: &'a Missing,
    columns: Vec<Filling>,
    rows: usize,
    lines: LineNumbers,
    empty_rows: Vec<EmptyRows>,
    pending: EmptyRows,
    next_line: u64,
    comments_within: usize,
    pending_comments: usize,
    /// The first row that is labelled as a total. It is data only if more data follow.
    total: Option<Record>,
    has_seen_total: bool,
}

impl<'a> Collector<'a> {
    /// The columns `by`, `options.group` and `options.names` are kept as labels, whatever they hold.
    pub fn new(
        layout: Layout,
        by: Option<&str>,
        options: &ReadOptions,
        missing: &'a Missing,
    ) -> Result<Self, Error> {
        let names = layout.names();
        let labelled = by
            .into_iter()
            .chain(options.group.as_deref())
            .chain(options.names.as_deref())
            .map(|wanted| find_column(&names, wanted));
        let labelled = labelled.collect::<Result<Vec<_>, _>>()?;
        let columns = layout.columns.iter().enumerate().map(|(index, column)| match column.kind {
            _ if labelled.contains(&index) => Filling::Labels(Labels::default()),
            Kind::Time => Filling::Dates(Dates::new(options.date_order)),
            _ => Filling::Numbers(Numbers::default(), column.mark),
        });
        Ok(Self {
            columns: columns.collect(),
            layout,
            missing,
            rows: 0,
            lines: LineNumbers::default(),
            empty_rows: Vec::new(),
            pending: EmptyRows::default(),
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
        check_shape(self.rows + 1, self.columns.len())?;
        if record.line != self.next_line {
            self.note_jump(record.line);
        }
        self.push_cells(record)?;
        (self.rows, self.next_line) = (self.rows + 1, record.line + 1);
        Ok(())
    }

    /// Empty rows and comments count only once data follow them.
    fn note_jump(&mut self, line: u64) {
        self.lines.jump(self.rows, line);
        self.comments_within += std::mem::take(&mut self.pending_comments);
        let mut empty = EmptyRows { before_row: self.rows, ..std::mem::take(&mut self.pending) };
        if self.layout.is_double_spaced {
            empty.blank_lines = empty.blank_lines.saturating_sub(empty.bare_rows) / 2;
        }
        if empty.blank_lines + empty.bare_rows > 0 {
            self.empty_rows.push(empty);
        }
    }

    fn push_cells(&mut self, record: &Record) -> Result<(), Error> {
        for (index, column) in self.columns.iter_mut().enumerate() {
            let cell = record.cell(index);
            match column {
                Filling::Numbers(numbers, mark) => match number::sample(cell, mark, self.missing) {
                    Ok(value) => numbers.push(value),
                    Err(fault) => numbers.push_bad(fault, cell),
                },
                Filling::Dates(dates) => dates.push(cell),
                Filling::Labels(labels) => labels.push(cell)?,
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Draft, Error> {
        if self.rows == 0 {
            return Err(Error::Empty);
        }
        let mut notes = self.layout.notes;
        if self.layout.is_double_spaced {
            notes.push("every second line is empty; this was read as double spacing".into());
        }
        if let Some(total) = self.total {
            notes.push(format!("the row of totals on line {} was skipped", total.line));
        }
        if self.comments_within > 0 {
            notes.push(format!("comment lines skipped between rows of data: {}", self.comments_within));
        }
        let mut draft =
            Draft::new().with_lines(self.lines).with_empty_rows(self.empty_rows).with_notes(notes);
        for (column, filling) in self.layout.columns.into_iter().zip(self.columns) {
            let cells = match filling {
                Filling::Numbers(numbers, _) => Cells::Numbers(numbers),
                Filling::Dates(dates) => Cells::Dates(dates),
                Filling::Labels(labels) => Cells::Labels(labels),
            };
            draft = draft.with_column(column.name, cells);
        }
        Ok(draft)
    }
}

fn is_total(record: &Record) -> bool {
    const LABELS: [&[u8]; 5] = [b"total", b"totals", b"sum", b"mean", b"average"];
    let first = if record.len() > 1 { record.cell(0) } else { &[] };
    first.first().is_some_and(u8::is_ascii_alphabetic)
        && LABELS.iter().any(|label| label.eq_ignore_ascii_case(first))
}
