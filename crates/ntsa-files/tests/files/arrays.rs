//! Number types and faults of `.npy` files.

use ntsa_files::{ReadOptions, read_stream};

use crate::{assert_refused, npy, samples};

#[test]
fn every_usual_number_type() {
    let cases: [(&str, &[u8], &str); 9] = [
        ("<f4", &(-1.5_f32).to_le_bytes(), "-1.5"),
        (">f2", &[0x3e, 0], "1.5"),
        ("<i8", &(-7_i64).to_le_bytes(), "-7"),
        (">i4", &(-7_i32).to_be_bytes(), "-7"),
        ("<i2", &(-7_i16).to_le_bytes(), "-7"),
        ("|i1", &[0xff], "-1"),
        ("|u1", &[0xff], "255"),
        (">u2", &[1, 0], "256"),
        ("|b1", &[1], "1"),
    ];
    for (element, data, expected) in cases {
        let table = read_stream(&npy(element, false, "(1,)", data)[..], &ReadOptions::default()).unwrap();
        assert_eq!(samples(&table, None), expected);
    }
}

#[test]
fn sentinels_match_in_single_precision() {
    let file = npy("<f4", false, "(2,)", &[1.0_f32, -999.9].map(f32::to_le_bytes).concat());
    let options = ReadOptions { missing: vec!["-999.9".into()], ..ReadOptions::default() };
    assert_eq!(samples(&read_stream(&file[..], &options).unwrap(), None), "1 NaN");
}

#[test]
fn faults_are_named() {
    assert_refused(npy("<f8", false, "(3,)", &[0; 20]), &["cut short"]);
    assert_refused(npy("<f8", false, "(2, 2, 2)", &[0; 64]), &["[2, 2, 2]"]);
    assert_refused(npy("<c16", false, "(1,)", &[0; 16]), &["complex"]);
    assert_refused(npy("<f8", false, "(0,)", &[]), &["empty"]);
    assert_refused(npy("<f8", false, "(9000000000,)", &[]), &["limit"]);
    assert_refused(npy("<f8", false, "(99999999999, 99999999999)", &[]), &["impossibly large"]);
    assert_refused(npy("<f8", false, "(1,)", &f64::INFINITY.to_le_bytes()), &["line 1", "infinite"]);
}

#[test]
fn native_byte_order_and_python_2_shapes() {
    let data = [1.5_f64, -2.0].map(f64::to_ne_bytes).concat();
    for (element, shape) in [("=f8", "(2,)"), ("|f8", "(2L,)"), ("=f8", "(2L, 1L)")] {
        let table = read_stream(&npy(element, false, shape, &data)[..], &ReadOptions::default()).unwrap();
        assert_eq!(samples(&table, None), "1.5 -2");
    }
}

#[test]
fn many_long_rows_are_series() {
    let file = npy("|u1", false, "(32, 30000)", &vec![0; 32 * 30_000]);
    let table = read_stream(&file[..], &ReadOptions::default()).unwrap();
    assert_eq!((table.series_names().len(), table.len()), (32, 30_000));
}
