//! What the fuzz targets share.

use ntsa_files::{DateOrder, ReadOptions, TimeColumn, read_stream};

/// Splits an input into options, one for each bit of its first byte, and a file.
pub fn options_and_file(input: &[u8]) -> (ReadOptions, &[u8]) {
    let (&switches, file) = input.split_first().unwrap_or((&0, &[]));
    let is_on = |bit: u8| switches >> bit & 1 == 1;
    let options = ReadOptions {
        time: if is_on(0) { TimeColumn::None } else { TimeColumn::Auto },
        group: is_on(1).then(|| "1".into()),
        names: is_on(2).then(|| "2".into()),
        resample: is_on(3).then(|| "1month".into()),
        decimal: is_on(4).then_some(','),
        separator: is_on(5).then_some(b' '),
        date_order: is_on(6).then_some(DateOrder::DayFirst),
        header: is_on(7).then_some(true),
        ..ReadOptions::default()
    };
    (options, file)
}

/// Reads a file and uses its table. Any error is a fine answer; only a panic is a finding.
pub fn read_and_use(file: &[u8], options: &ReadOptions) {
    match read_stream(file, options) {
        Ok(table) => drop((table.series(), table.time_step(), table.time_label(0, 1))),
        Err(error) => drop(error.to_string()),
    }
}
