//! Text that is followed line by line.
#![no_main]

use ntsa_files_fuzz::options_and_file;

/// A jump in time may stand for a great many missing samples.
const MAX_SAMPLES: usize = 10_000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (options, file) = options_and_file(input);
    for column in [None, Some("2")] {
        ntsa_files::follow(file, column, &options).take(MAX_SAMPLES).for_each(drop);
    }
});
