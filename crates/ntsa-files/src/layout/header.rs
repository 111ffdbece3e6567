//! Finds the first row of data, and the column names above it.

use std::collections::HashSet;

use ntsa_table::printable;

use super::shape::{Row, Shape};
use crate::cell::{Kind, number, trim};
use crate::record::Record;
use crate::separator::Separator;

/// How far below a row of export details the real header may lie.
const MAX_DETAIL_ROWS: usize = 100;

/// How many rows a header may have: group names, names, units and the like.
const MAX_HEADER_ROWS: usize = 4;

pub(super) struct Top {
    /// Index into the shape's rows.
    pub first_row: usize,
    pub names: Option<Vec<String>>,
    pub notes: Vec<String>,
}

/// `None` if there is no row of data.
pub(super) fn find(
    shape: &Shape,
    head: &[Record],
    separator: Separator,
    wanted: Option<bool>,
) -> Option<Top> {
    let rows = &shape.rows;
    let mut first_row = first_data_row(shape)?;
    let mut header = None;
    if wanted != Some(false) {
        header = best_header(shape, &rows[..first_row], separator);
        if header.is_none() && (wanted == Some(true) || is_header_of_numbers(shape, &rows[first_row])) {
            header = names(shape, rows[first_row].record, separator).map(|names| (first_row, names));
            first_row += usize::from(header.is_some());
        }
    }
    let first_line = rows.get(first_row)?.record.line;

    let skipped = (0..first_row).filter(|&row| header.as_ref().is_none_or(|(header, _)| *header != row));
    let mut notes = match skipped.count() {
        0 => Vec::new(),
        1 => vec![format!("the data start on line {first_line}; 1 line of text above them was skipped")],
        count => vec![format!(
            "the data start on line {first_line}; {count} lines of text above them were skipped"
        )],
    };
    if header.is_none() && wanted.is_none() && resembles_default_names(shape, &rows[first_row]) {
        notes.push(format!(
            "line {first_line} was read as data; if it holds pandas' column numbers, add --header yes"
        ));
    }
    let commented = || commented_names(shape, head, first_line, separator).filter(|_| wanted != Some(false));
    Some(Top { first_row, names: header.map(|(_, names)| names).or_else(commented), notes })
}

fn first_data_row(shape: &Shape) -> Option<usize> {
    let rows = &shape.rows;
    let Some(mut first) = rows.iter().position(|row| shape.may_be_data(row)) else {
        // With no numbers at all, reading on below the first row gives an error that quotes a cell.
        return (rows.len() > 1).then_some(1);
    };
    // Details such as `Station,12` pass for data until the header turns up below them.
    let mut checked = first;
    for header in (first + 1..rows.len()).take(MAX_DETAIL_ROWS) {
        if header < first || !rows[header].is_text() || rows[header].record.used() < shape.used() {
            continue;
        }
        let below = &rows[header + 1..];
        let Some(offset) = below.iter().position(|row| shape.may_be_data(row)) else { break };
        let is_detail = |row: &Row| !shape.may_be_data(row) || shape.is_odd(row, &below[offset..]);
        if shape.may_be_data(&rows[header]) || !rows[checked..header].iter().all(is_detail) {
            break;
        }
        first = header + 1 + offset;
        checked = first;
    }
    // Below a header, `0.3l7` is a mistyped first value rather than a second header.
    let is_mistyped = |row: &Row| {
        let mut cells = row.record.cells().filter(|cell| !cell.is_empty());
        row.kinds.len() == shape.kinds.len() && cells.all(resembles_number)
    };
    while first > 1
        && is_mistyped(&rows[first - 1])
        && rows[first - 2].record.line + 1 == rows[first - 1].record.line
    {
        first -= 1;
    }
    Some(first)
}

/// Such as `0.3l7`, `<5`, `about 1.5` or `#DIV/0!`, but not `sensor 1`.
fn resembles_number(cell: &[u8]) -> bool {
    let text = String::from_utf8_lossy(cell);
    let is_decimal = |word: &[u8]| number::has_mark(word) && number::is_number(word);
    text.starts_with('#')
        || text.trim_start_matches(['-', '<', '>', '~', '(']).starts_with(char::is_numeric)
        || cell.split(u8::is_ascii_whitespace).any(is_decimal)
}

/// Of the rows just above the data, the one that names the most columns; the lower one in a tie.
fn best_header(shape: &Shape, above: &[Row], separator: Separator) -> Option<(usize, Vec<String>)> {
    let mut candidates = Vec::new();
    for (index, row) in above.iter().enumerate().rev().take(MAX_HEADER_ROWS) {
        candidates.extend(names(shape, row.record, separator).map(|names| (index, names)));
        if index > 0 && above[index - 1].record.line + 1 < row.record.line {
            break;
        }
    }
    candidates.into_iter().max_by_key(|(index, names)| {
        let named = || names.iter().take(shape.used()).filter(|name| !name.is_empty());
        (named().count(), named().filter(|name| !is_unit(name)).collect::<HashSet<_>>().len(), *index)
    })
}

/// `TS` and `RN` are what Campbell loggers write below the time and the record number.
fn is_unit(name: &str) -> bool {
    const UNITS: &str =
        "- s ms sec min h d yr m mm cm km g kg mg V mV mA W K C Pa hPa kPa Hz ppm ppb unit units TS RN";
    name.starts_with(['(', '[', '°', '%', 'µ'])
        || name.contains('/')
        || UNITS.split(' ').any(|unit| unit == name)
}

/// Whether the first row is a header such as `depth,10,20`, or the `,0,1` or `0,1,2` that pandas writes.
fn is_header_of_numbers(shape: &Shape, row: &Row) -> bool {
    shape.kinds[0].is_value()
        && match row.kind(0) {
            Kind::Text => !row.record.cell(0)[0].is_ascii_digit(),
            Kind::Empty => row.kinds.len() > 1 && counts_from_zero(row, 1),
            _ => row.kinds.len() > 2 && resembles_default_names(shape, row),
        }
}

fn counts_from_zero(row: &Row, skipped: usize) -> bool {
    row.record.cells().skip(skipped).zip(0..).all(|(cell, n)| cell == n.to_string().as_bytes())
}

/// Whether a row counts from 0 above one of decimals. In one or two columns, data may well begin so.
fn resembles_default_names(shape: &Shape, row: &Row) -> bool {
    let below = shape.rows.iter().find(|other| other.record.line > row.record.line);
    counts_from_zero(row, 0) && below.is_some_and(|below| below.record.cells().all(number::has_mark))
}

/// The row's cells as names, if it has the width of a header.
fn names(shape: &Shape, record: &Record, separator: Separator) -> Option<Vec<String>> {
    let mut names: Vec<_> = record.cells().map(printable).collect();
    let width = shape.used();
    if separator == Separator::Spaces && names.len() > width {
        // Names such as `time (s)` hold single spaces, and are set apart by more.
        let line = String::from_utf8_lossy(&record.bytes).replace('\t', "  ");
        let spaced: Vec<_> = line
            .split("  ")
            .map(|name| printable(trim(name.as_bytes())))
            .filter(|name| !name.is_empty())
            .collect();
        let is_full = |row: &Row| row.kinds.len() == names.len() && row.has_value();
        if spaced.len() == width || !shape.rows.iter().any(is_full) {
            return (spaced.len() == width).then_some(spaced);
        }
    }
    if names.len() + 1 == width
        && (record.has_quotes || separator != Separator::Byte(b','))
        && starts_with_row_names(shape)
    {
        names.insert(0, String::new());
    }
    // A short header stands, so that rows cut at their decimal commas are refused rather than misread.
    let is_short_header = names.len() > 1 && separator != Separator::Spaces;
    (names.len() >= width || is_short_header).then_some(names)
}

/// R leaves the column of row names out of the header; a logger may give one name to its date and time.
fn starts_with_row_names(shape: &Shape) -> bool {
    let firsts =
        || shape.rows.iter().filter(|row| row.has_value()).map(|row| number::parse(row.record.cell(0), b'.'));
    shape.kinds[0] == Kind::Text
        || shape.kinds.starts_with(&[Kind::Time, Kind::Time])
        || firsts().zip(1..).all(|(first, count)| first == Some(f64::from(count)))
}

/// Names from the last comment above the data that has a word for each column, as in `# t  value`.
fn commented_names(
    shape: &Shape,
    head: &[Record],
    first_line: u64,
    separator: Separator,
) -> Option<Vec<String>> {
    let has_letters = |record: &&Record| record.bytes.iter().any(u8::is_ascii_alphabetic);
    let comment =
        head.iter().filter(|record| record.is_comment && record.line < first_line).rfind(has_letters)?;
    let is_sentence = separator == Separator::Nothing && comment.cell(0).contains(&b' ');
    let is_name = |name: &String| !number::is_number(name.as_bytes()) && !name.ends_with(':');
    names(shape, comment, separator).filter(|names| {
        !is_sentence && (shape.used()..=shape.kinds.len()).contains(&names.len()) && names.iter().all(is_name)
    })
}
