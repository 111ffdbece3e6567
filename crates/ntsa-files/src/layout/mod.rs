//! Where the table lies among titles, comments and headers, judged from the first rows of a file or sheet.

mod header;
mod marks;
mod shape;

use std::ops::Range;

use ntsa_table::name_or_position;

use crate::cell::number::Mark;
use crate::cell::{Kind, Missing};
use crate::record::Record;
use crate::separator::Separator;
use crate::{Error, ReadOptions};
use shape::Shape;

/// How many rows the layout is judged from.
pub(crate) const HEAD_ROWS: usize = 1000;

#[derive(Debug)]
pub(crate) struct Layout {
    pub columns: Vec<ColumnLayout>,
    pub has_header: bool,
    /// The line of the first row of data.
    pub first_line: u64,
    /// Every row is followed by a blank line, as when line ends were converted twice.
    pub is_double_spaced: bool,
    pub notes: Vec<String>,
    is_aligned: bool,
}

#[derive(Debug)]
pub(crate) struct ColumnLayout {
    /// Empty if the column has none.
    pub name: String,
    pub kind: Kind,
    pub mark: Mark,
    /// Where in the line all the cells of a space-aligned column start, or end, if they agree.
    edges: [Option<usize>; 2],
}

impl Layout {
    pub fn find(
        head: &[Record],
        separator: Separator,
        options: &ReadOptions,
        missing: &Missing,
    ) -> Result<Self, Error> {
        let shape = Shape::of(head, missing).ok_or(Error::Empty)?;
        let top = header::find(&shape, head, separator, options.header).ok_or(Error::Empty)?;
        let data: Vec<_> = shape.rows[top.first_row..].iter().map(|row| row.record).collect();
        let has_header = top.names.is_some();
        let names = top.names.unwrap_or_else(|| vec![String::new(); shape.kinds.len()]);
        let marks = marks::find(&data, names.len(), separator, options.decimal);
        let full: Vec<_> = data.iter().filter(|row| row.len() == names.len()).collect();
        let shared_edge = |column: usize, edge: fn(&Range<usize>) -> usize| {
            let mut edges = full.iter().map(|row| edge(&row.spans[column]));
            edges.next().filter(|&first| edges.all(|edge| edge == first))
        };
        let columns = names.into_iter().zip(marks).enumerate().map(|(column, (name, mark))| ColumnLayout {
            name,
            kind: shape.kinds.get(column).copied().unwrap_or(Kind::Empty),
            mark,
            edges: [shared_edge(column, |span| span.start), shared_edge(column, |span| span.end)],
        });
        let distances = || data.windows(2).map(|pair| pair[1].line - pair[0].line);
        Ok(Self {
            columns: columns.collect(),
            has_header,
            first_line: data[0].line,
            is_double_spaced: data.len() > 8 && distances().all(|distance| distance % 2 == 0),
            notes: top.notes,
            is_aligned: separator == Separator::Spaces,
        })
    }

    /// The columns' names, with positions standing in for those that have none.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().enumerate().map(|(index, column)| name_or_position(&column.name, index)).collect()
    }

    /// Checks a row's width, and moves the cells of a short space-aligned row under their columns.
    pub fn fit(&self, record: &mut Record) -> Result<(), Error> {
        let (line, cells, columns) = (record.line, record.len(), self.columns.len());
        if cells > columns && record.used() > columns {
            return Err(Error::ExtraCells { line, cells: record.used(), columns });
        }
        if cells < columns && self.is_aligned {
            let mut spans = record.spans.iter().peekable();
            let placed = self.columns.iter().map(|column| {
                let [start, end] = column.edges;
                spans
                    .next_if(|span| Some(span.start) == start || Some(span.end) == end)
                    .cloned()
                    .unwrap_or(0..0)
            });
            let placed = placed.collect();
            if spans.next().is_some() {
                return Err(Error::AbsentCells { line, cells, columns });
            }
            record.spans = placed;
        }
        Ok(())
    }
}
