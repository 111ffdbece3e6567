//! Finds the first row of data, and the column names above it.

use std::collections::HashSet;

use ntsa_table::printable;

use super::numbered;
use super::shape::{MAX_DETAIL_ROWS, MAX_HEADER_ROWS, Row, Shape};
use crate::cell::number::resembles_number;
use crate::cell::{Kind, number, trim};
use crate::record::Record;
use crate::separator::Separator;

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
    let mut has_numbers_for_names = false;
    if wanted != Some(false) {
        header = best_header(shape, &rows[..first_row], separator);
        if header.is_none() && (wanted == Some(true) || numbered::is_header(shape, first_row)) {
            header = names(shape, rows[first_row].record, separator).map(|names| (first_row, names));
            has_numbers_for_names = header.is_some() && wanted.is_none();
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
    if has_numbers_for_names {
        let line = rows[first_row - 1].record.line;
        notes.push(format!(
            "the numbers on line {line} were read as names; if they are data, add --header no"
        ));
    }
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
    if rows.len() > first + 2 && is_span_of_table(shape, &rows[..=first]) {
        first += 1 + rows[first + 1..].iter().position(|row| shape.may_be_data(row)).unwrap_or(0);
    }
    // Details such as `Station,12` pass for data until the header turns up below them.
    let mut checked = first;
    for header in (first + 1..rows.len()).take(MAX_DETAIL_ROWS) {
        if header < first || !rows[header].is_text() || rows[header].record.used() < shape.used() {
            continue;
        }
        if rows[..first].iter().any(|above| above.record.cells().eq(rows[header].record.cells())) {
            // The header is only repeated here, so the rows above it are data.
            break;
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
        !row.is_annotation && row.kinds.len() == shape.kinds.len() && cells.all(resembles_number)
    };
    while first > 1
        && is_mistyped(&rows[first - 1])
        && rows[first - 2].record.line + 1 == rows[first - 1].record.line
    {
        first -= 1;
    }
    Some(first)
}

/// Whether the last of these rows only announces the table, as `1950 2020` does: it is far too narrow, and
/// has no header above it.
fn is_span_of_table(shape: &Shape, rows: &[Row]) -> bool {
    let Some((row, above)) = rows.split_last() else { return false };
    let is_two_years =
        row.record.used() == 2 && row.record.cells().take(2).all(|cell| number::year(cell).is_some());
    let cells = if is_two_years { 2 } else { row.kinds.len() };
    2 * cells < shape.used()
        && !row.kinds.contains(&Kind::Text)
        && above
            .iter()
            .all(|row| 2 * row.record.used() < shape.used() || row.record.used() > shape.kinds.len())
}

/// Of the rows just above the data, the one that names the most columns; the lower one in a tie.
fn best_header(shape: &Shape, above: &[Row], separator: Separator) -> Option<(usize, Vec<String>)> {
    let mut candidates = Vec::new();
    for (index, row) in above.iter().enumerate().rev().take(MAX_HEADER_ROWS) {
        if !row.is_annotation && !is_span_of_table(shape, &above[..=index]) {
            candidates.extend(names(shape, row.record, separator).map(|names| (index, names)));
        }
        if index > 0 && above[index - 1].record.line + 1 < row.record.line {
            break;
        }
    }
    let (index, names) = candidates.into_iter().max_by_key(|(index, names)| {
        let named = || names.iter().take(shape.used()).filter(|name| !name.is_empty());
        (named().count(), named().filter(|name| !is_unit(name)).collect::<HashSet<_>>().len(), *index)
    })?;
    Some((index, complete_names(names, &above[index + 1..], separator)))
}

/// Tells names that occur twice apart by the rest of the header below them, as in `CO2` and `CO2 filled`.
fn complete_names(mut names: Vec<String>, below: &[Row], separator: Separator) -> Vec<String> {
    let mut seen = HashSet::new();
    let repeated: HashSet<_> =
        names.iter().filter(|name| !name.is_empty() && !seen.insert(*name)).cloned().collect();
    let width = names.len();
    let is_in_columns =
        |row: &&Row| !row.is_annotation && (separator != Separator::Spaces || row.kinds.len() == width);
    for (column, name) in names.iter_mut().enumerate().filter(|(_, name)| repeated.contains(*name)) {
        let words = below.iter().filter(is_in_columns).map(|row| printable(row.record.cell(column)));
        for word in words.filter(|word| !word.is_empty() && !is_unit(word)) {
            *name = format!("{name} {word}");
        }
    }
    names
}

/// `TS` and `RN` are what Campbell loggers write below the time and the record number.
fn is_unit(name: &str) -> bool {
    const UNITS: &str =
        "- s ms sec min h d yr m mm cm km g kg mg V mV mA W K C Pa hPa kPa Hz ppm ppb Volt unit units TS RN";
    name.starts_with(['(', '[', '°', '%', 'µ'])
        || name.contains('/')
        || UNITS.split(' ').any(|unit| unit == name)
}

/// Whether a row counts from 0 above one of decimals. In one or two columns, data may well begin so.
fn resembles_default_names(shape: &Shape, row: &Row) -> bool {
    let below = shape.rows.iter().find(|other| other.record.line > row.record.line);
    numbered::counts_from(0, row, 0) && below.is_some_and(|below| below.record.cells().all(number::has_mark))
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
