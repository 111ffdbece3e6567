//! Cells that only a workbook has.

use ntsa_files::{ReadOptions, read_stream};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet, XlsxError};

use crate::{assert_refused, samples};

/// A column `x` of 5, 3 and 9, and whatever `edit` does to it.
fn workbook(edit: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    edit(workbook.add_worksheet().write(0, 0, "x").unwrap().write_column(1, 0, [5, 3, 9]).unwrap()).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn only_series(bytes: &[u8], options: &ReadOptions) -> String {
    samples(&read_stream(bytes, options).unwrap(), None)
}

#[test]
fn text_that_may_be_two_numbers() {
    assert_eq!(only_series(&workbook(|sheet| sheet.write(2, 0, "2,5")), &ReadOptions::default()), "5 2.5 9");
    let bytes = workbook(|sheet| sheet.write(2, 0, "2,467"));
    assert_refused(&bytes, &["`2,467`", "--decimal"]);
    for (mark, expected) in [(',', "5 2.467 9"), ('.', "5 2467 9")] {
        assert_eq!(
            only_series(&bytes, &ReadOptions { decimal: Some(mark), ..ReadOptions::default() }),
            expected
        );
    }
}

#[test]
fn formulas_without_a_value() {
    // 5, 3 and `=A2+1` with an empty `<v>` and no type, which the writer used here cannot make.
    assert_refused(include_bytes!("uncalculated.xlsx"), &["row 4", "recalculate"]);
    let bytes = workbook(|sheet| sheet.set_formula_result_default("").write(4, 0, Formula::new("=A2+1")));
    let table = read_stream(&bytes[..], &ReadOptions::default()).unwrap();
    assert!(table.notes()[0].contains("row 5") && table.notes()[0].contains("recalculate"));
}

#[test]
fn booleans() {
    let bytes = workbook(|sheet| sheet.write_column(1, 0, [true, false, true]));
    assert_eq!(only_series(&bytes, &ReadOptions::default()), "1 0 1");
}

#[test]
fn a_clock_that_passes_midnight() {
    let clock = Format::new().set_num_format("hh:mm");
    let days = [23.0 / 24.0, 1.0, 25.0 / 24.0];
    let bytes = workbook(|sheet| sheet.write(0, 1, "time")?.write_column_with_format(1, 1, days, &clock));
    let table = read_stream(&bytes[..], &ReadOptions::default()).unwrap();
    assert_eq!(
        (samples(&table, None), table.time_step().unwrap().to_string()),
        ("5 3 9".into(), "1 hour".into())
    );
}

#[test]
fn a_long_text_in_many_cells() {
    let long = "a".repeat(32_000);
    let bytes = workbook(|sheet| sheet.write_row_matrix(1, 1, [[long.as_str(); 200]; 3]));
    let table =
        read_stream(&bytes[..], &ReadOptions { header: Some(false), ..ReadOptions::default() }).unwrap();
    assert_eq!(samples(&table, None), "5 3 9");
}

#[test]
fn a_sheet_that_is_mostly_empty_cells() {
    let bytes = workbook(|sheet| sheet.write(0, 16_000, "far")?.write_column(1, 0, 0..4000));
    assert_refused(bytes, &["limit", "cells"]);
}
