//! Formats that are recognised but not read.

use ntsa_files::{ReadOptions, read_path};

use crate::variables::zip;
use crate::{assert_refused, read};

const WFDB_HEADER: &str = "100 2 360 650000\n100.dat 212 200 11 1024 995 -22131 0 MLII\n";

#[test]
fn refusals_name_the_format_and_a_route() {
    assert_refused(b"\x89HDF\r\n\x1a\n", &["HDF5", "h5py"]);
    assert_refused(format!("{:124}\0\x02IM", "MATLAB 7.3 MAT-file"), &["MAT 7.3", "-v7"]);
    assert_refused(b"CDF\x01", &["NetCDF", "xarray"]);
    assert_refused(b"PAR1\x15\x04", &["Parquet", "read_parquet"]);
    assert_refused(b"ARROW1\0\0", &["Feather", "read_feather"]);
    assert_refused(b"\x80\x04\x95", &["pickle"]);
    assert_refused(b"X\n\0\0\0\x03", &["RDS", "pyreadr"]);
    assert_refused(b"fLaC\0", &["FLAC", "soundfile"]);
    assert_refused(b"BZh91AY&SY", &["bzip2"]);
    assert_refused(WFDB_HEADER, &["WFDB", "wfdb.rdsamp"]);
    assert_refused(zip(&[("mimetype", b""), ("content.xml", b"")]), &[".ods"]);
    assert_refused(zip(&[("levels.csv", b"1")]), &["zip archive", "levels.csv"]);
}

#[test]
fn text_may_start_like_another_format() {
    for name in ["PAR1", "ID3", "CDF", "BZh9", "RIFF", "MATLAB"] {
        assert_eq!(read(&format!("{name}\n5\n1\n4\n")).series_names(), [name]);
    }
    assert_eq!(read(&"0       1.5\n7       2.5\n3       0.5\n".repeat(30)).len(), 90);
}

#[test]
fn wfdb_samples_are_known_by_the_header_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("100.hea"), WFDB_HEADER).unwrap();
    std::fs::write(folder.path().join("100.dat"), b"\xe3\x33\xf3").unwrap();
    let error = read_path(&folder.path().join("100.dat"), &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().contains("WFDB"), "{error}");
}
