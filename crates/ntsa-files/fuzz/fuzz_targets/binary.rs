//! EDF, BDF, WAV, MAT, `.npy`, `.npz` and gzip. The seed files lead the fuzzer to each.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    ntsa_files_fuzz::read_and_use(file, &Default::default());
});
