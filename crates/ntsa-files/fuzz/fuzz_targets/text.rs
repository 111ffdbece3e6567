//! Text tables. Their layout rules are also those of a workbook's sheet.
#![no_main]

use ntsa_files_fuzz::{options_and_file, read_and_use};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (options, file) = options_and_file(input);
    read_and_use(file, &options);
});
