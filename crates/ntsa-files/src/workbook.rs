//! Excel workbooks. Cells are written out as text, so that a sheet follows the same rules as a CSV file.

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use ntsa_table::{Draft, check_shape, find_column, printable};

use crate::cell::{Missing, number};
use crate::collect::Collector;
use crate::layout::{HEAD_ROWS, Layout};
use crate::record::Record;
use crate::separator::Separator;
use crate::{Error, ReadOptions};

pub(crate) const FORMAT: &str = ".xlsx workbook";

/// The height of a sheet in Excel.
const SHEET_ROWS: u64 = 1 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) fn read(
    bytes: &[u8],
    by: Option<&str>,
    options: &ReadOptions,
    missing: &Missing,
) -> Result<Draft, Error> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    // Number cells have no decimal mark of their own, and take the one that text cells are expected to have.
    let mark = options.decimal.unwrap_or('.');
    let options = ReadOptions { decimal: Some(mark), ..options.clone() };
    let sheet = choose_sheet(&mut workbook, options.sheet.as_deref())?;

    let head = head(&mut workbook, &sheet, mark)?;
    let mut layout = Layout::find(&head, Separator::Byte(b','), &options, missing)?;
    if options.sheet.is_none() && workbook.sheet_names().len() > 1 {
        let note = format!("sheet `{}` was read; --sheet chooses another", printable(sheet.as_bytes()));
        layout.notes.insert(0, note);
    }
    let mut collector = Collector::new(layout, by, &options, missing)?;
    for_each_row(&mut workbook, &sheet, mark, |record| collector.push(record).map(ControlFlow::Continue))?;
    collector.finish()
}

/// The sheet that was asked for, or else the only visible one with a table of numbers.
fn choose_sheet(workbook: &mut Workbook, wanted: Option<&str>) -> Result<String, Error> {
    if let Some(wanted) = wanted {
        let sheets = workbook.sheet_names();
        return match find_column(&sheets, wanted) {
            Ok(index) => Ok(sheets[index].clone()),
            Err(_) => Err(Error::NoSuchSheet { wanted: wanted.into(), sheets }),
        };
    }
    let visible = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let visible: Vec<_> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for sheet in visible.iter().filter(|_| visible.len() > 1) {
        // A cover sheet may hold a number or two.
        let head = head(workbook, sheet, '.')?;
        if head.iter().filter(|row| row.cells().any(number::is_number)).count() > 2 {
            sheets.push(sheet.clone());
        }
    }
    if sheets.len() > 1 {
        return Err(Error::SeveralSheets { sheets });
    }
    sheets.into_iter().chain(visible).next().ok_or(Error::Empty)
}

/// The first rows, all padded to one width as in an export.
fn head(workbook: &mut Workbook, sheet: &str, mark: char) -> Result<Vec<Record>, Error> {
    const MAX_HEAD_CELLS: usize = 1 << 20;
    let (mut head, mut width) = (Vec::new(), 0);
    for_each_row(workbook, sheet, mark, |record| {
        if !record.is_blank() {
            width = width.max(record.len());
            head.push(record.clone());
        }
        let is_enough = head.len() == HEAD_ROWS || head.len() * width > MAX_HEAD_CELLS;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    head.iter_mut().for_each(|record| record.spans.resize(width, 0..0));
    Ok(head)
}

/// Streams the rows, empty ones included. A whole range would allocate every cell up to the farthest stray
/// one.
fn for_each_row(
    workbook: &mut Workbook,
    sheet: &str,
    mark: char,
    mut visit: impl FnMut(&mut Record) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut record = Record::default();
    let start_row = |record: &mut Record, line| {
        record.reset(line);
        record.spans.push(0..0);
    };
    start_row(&mut record, 1);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if *cell.get_value() == DataRef::Empty {
            continue;
        }
        let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if !(record.line..=SHEET_ROWS).contains(&line) {
            return Err(Error::Damaged { format: FORMAT, reason: format!("row {line} is out of place") });
        }
        check_shape(1, column + 1)?;
        for next in record.line + 1..=line {
            if visit(&mut record)?.is_break() {
                return Ok(());
            }
            start_row(&mut record, next);
        }
        let start = record.bytes.len();
        write_cell(cell.get_value(), mark, &mut record.bytes)?;
        record.spans.resize(record.len().max(column + 1), 0..0);
        record.spans[column] = start..record.bytes.len();
        record.is_comment |= column == 0 && record.bytes.starts_with(b"# ");
    }
    visit(&mut record).map(drop)
}

fn write_cell(cell: &DataRef, mark: char, text: &mut Vec<u8>) -> std::io::Result<()> {
    match cell {
        DataRef::Int(value) => write!(text, "{value}"),
        DataRef::Float(value) if mark == '.' => write!(text, "{value}"),
        DataRef::Float(value) => write!(text, "{}", value.to_string().replace('.', ",")),
        DataRef::String(value) | DataRef::DateTimeIso(value) | DataRef::DurationIso(value) => {
            write!(text, "{value}")
        }
        DataRef::SharedString(value) => write!(text, "{value}"),
        DataRef::Bool(value) => write!(text, "{value}"),
        DataRef::Error(error) => write!(text, "{error}"),
        // Past the year 9999, where Excel shows no date either.
        DataRef::DateTime(time) if !(0.0..2_958_466.0).contains(&time.as_f64()) => {
            write!(text, "{}", time.as_f64())
        }
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let millis = (time.as_f64() * 86_400_000.0).round() as u64;
            write!(
                text,
                "{:02}:{:02}:{:02}.{:03}",
                millis / 3_600_000,
                millis / 60_000 % 60,
                millis / 1000 % 60,
                millis % 1000
            )
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            write!(text, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
        DataRef::Empty => Ok(()),
    }
}

fn damaged(error: XlsxError) -> Error {
    Error::Damaged { format: FORMAT, reason: printable(error.to_string().as_bytes()) }
}
