//! gzip, and the limit on what any compressed file expands to.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use ntsa_files::FREE_EXPANSION_BYTES;

use crate::recordings::{read_channels, wav};
use crate::variables::{compressed, mat, vector, zip};
use crate::{assert_refused, npy, samples};

/// A few more cells than any compressed file may make.
const TOO_MANY_CELLS: usize = FREE_EXPANSION_BYTES as usize / 8 + (1 << 20);
const REFUSAL: &[&str] = &["expand past the limit of 256 MiB"];

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    gzip_at(Compression::default(), bytes.as_ref())
}

fn gzip_at(level: Compression, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_goes_around_any_format() {
    let array = npy("|u1", false, "(3,)", &[5, 1, 4]);
    let members = [gzip("x\n5\n1"), gzip("\n4\n")].concat();
    for file in [members, gzip(&array), gzip(gzip(&array)), gzip(zip(&[("x.npy", &array)]))] {
        assert_eq!(samples(&read_channels(&file, &[]), None), "5 1 4");
    }
    assert_refused(gzip(gzip(gzip(&array))), &["more than 2 times"]);
}

#[test]
fn damage_to_gzip_is_reported() {
    let mut file = gzip(npy("|u1", false, "(3,)", &[5, 1, 4]));
    let checksum = file.len() - 8;
    assert_refused(&file[..checksum], &["gzip", "cut short"]);
    file[checksum] ^= 1;
    assert_refused(file, &["gzip", "checksum"]);
}

/// One test, so that the bombs take their memory in turn.
#[test]
fn only_vast_expansion_is_refused() {
    let megabyte_of_rows = gzip("0,0,0,0,0,0,0,0\n".repeat(1 << 16));
    assert_refused(megabyte_of_rows.repeat(1000), REFUSAL);

    let zeros = vec![0; TOO_MANY_CELLS];
    let array = npy("|u1", false, &format!("({TOO_MANY_CELLS},)"), &zeros);
    assert_refused(zip(&[("x.npy", &array)]), REFUSAL);
    assert_refused(mat(&[compressed(&vector("x", &zeros))]), REFUSAL);
    assert_refused(gzip(wav(1, 1, 1, &zeros)), REFUSAL);
    assert_refused([gzip(wav(1, 1, 1, &[0])), gzip(&zeros).repeat(100)].concat(), REFUSAL);

    let tags = vec![b'<'; TOO_MANY_CELLS];
    assert_refused(zip(&[("xl/workbook.xml", b""), ("xl/sharedStrings.xml", &tags)]), REFUSAL);

    // Measurements hardly compress.
    assert_eq!(read_channels(&gzip_at(Compression::none(), &array), &[]).len(), TOO_MANY_CELLS);
}
