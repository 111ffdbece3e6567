//! Headers, cells and the choice of a column.

use ntsa_files::{Error, MAX_COLUMNS, MAX_LINE_BYTES, ReadOptions, TableError};

use crate::{assert_refused, read, read_with, samples};

#[test]
fn the_column_numbers_that_pandas_writes() {
    assert_eq!(samples(&read("0,1,2\n0.5,1.5,2.5\n0.1,7.5,0.3\n"), Some("1")), "1.5 7.5");
    let lone = read("0\n0.5\n0.25\n");
    assert_eq!(samples(&lone, None), "0.5 0.25");
    assert!(lone.notes()[0].contains("--header no"));
    let indexed = read(",0,1,2\n0,0.5,1.5,2.5\n1,0.1,7.5,0.3\n");
    assert_eq!(indexed.series_names(), ["0", "1", "2"]);
    assert_eq!(samples(&indexed, Some("1")), "1.5 7.5");
}

#[test]
fn one_series_in_many_forms() {
    for (text, expected) in [
        ("1\n2\n3\n", "1 2 3"),
        ("sea level\n1\n\n3\n\n", "1 NaN 3"),
        ("x\n\"\"\n1\nna\nNAN\nn/a\nNull\n#n/a\n2", "NaN 1 NaN NaN NaN NaN NaN 2"),
        ("site,n\na,5\nb,3\nTotal,8\n", "5 3"),
        ("site,n\nTotal,5\nTotal,3\n", "5 3"),
        ("x\n0,5\n0,25\n-1,5\n", "0.5 0.25 -1.5"),
        ("0,5\n3\n1,25\n", "0.5 3 1.25"),
        ("x\n\"1,234.5\"\n\u{2212}2\n1.5D+01\n", "1234.5 -2 15"),
        ("t;x\n0;1.234,5\n1;1\u{a0}000\n", "1234.5 1000"),
        ("\"level\n(m)\",site\n1,\"a,b\"\n7,c\n", "1 7"),
        (",0\n0,5.5\n1,7.5\n", "5.5 7.5"),
        ("site\tcount\nplot 1\t5\nplot 2\t3\n", "5 3"),
        ("Station,12\nsite,count\nnorth,5\nnorth,3\n", "5 3"),
        ("time (s)   level (m)\n0.0   5\n0.5   3\n", "5 3"),
        ("id,date,x\n1,2024-01-01,5\n2,2024-01-02,3\n", "5 3"),
    ] {
        assert_eq!(samples(&read(text), None), expected, "{text:?}");
    }
    let double_spaced: String =
        (1..12).map(|n| if n == 3 { "\r\r\n".into() } else { format!("{n}\r\r\n") }).collect();
    assert!(samples(&read(&double_spaced), None).starts_with("1 2 NaN 4 5"));
    assert!(read("x\n1\n\n3\n").notes()[0].contains("1 blank line"));
    let logger =
        read("TOA5,CR1000,7\nTIMESTAMP,Temp,RH\nTS,Deg C,pct\n,Avg,Smp\n2024-01-01,5,1\n2024-01-02,3,2\n");
    assert_eq!(logger.series_names(), ["Temp", "RH"]);
}

#[test]
fn empty_cells_keep_their_place() {
    assert_eq!(samples(&read("a,b\n5,1.5\n,\n\n3\n9,2\n"), Some("b")), "1.5 NaN NaN 2");
    assert_eq!(samples(&read("  a   b\n5.0 1.0\n    2.0\n3.0 7.0\n"), Some("a")), "5 NaN 3");
}

#[test]
fn bad_cells_are_quoted_with_their_line() {
    assert_refused("x\r1\r\r0.3l7\r", &["line 4", "`x`", "`0.3l7`"]);
    assert_refused("x\n0.3l7\n1\n", &["line 2", "`0.3l7`"]);
    assert_refused("x\nabout 0.5\n1\n2\n", &["line 2", "`about 0.5`"]);
    assert_refused("x\n1\nfailed\n2\n", &["line 3", "`failed`"]);
    assert_refused("x\n1\n#DIV/0!\n2\n", &["line 3", "#DIV/0!"]);
    assert_refused("site,x\na,oops\na,1\na,2\n", &["line 2", "`oops`"]);
    assert_refused("x\n1\n1e999\n", &["line 3", "infinite"]);
    assert_refused("t,x\n1,0,5\n2,0,7\n", &["line 2", "3 cells"]);
    assert_refused("x\n1\n\"2\n3\n", &["line 3", "quote"]);
    assert_refused("x\n", &["empty"]);
    assert_refused("", &["empty"]);
    assert_refused(b"\x1f\x8b\x08\0\0\0", &["compressed"]);
}

#[test]
fn one_bad_channel_leaves_the_others() {
    let table = read("a,b,note\n5,1,ok\n3,oops,ok\n9,2,ok\n");
    let results: Vec<_> = table.series().into_iter().map(|(name, column)| (name, column.is_ok())).collect();
    assert_eq!(results, [("a", true), ("b", false)]);
}

#[test]
fn ambiguity_names_the_option_that_settles_it() {
    let comma = ReadOptions { decimal: Some(','), ..ReadOptions::default() };
    assert_refused("1,5\n7,2\n3,1\n", &["--decimal", "--separator"]);
    assert_eq!(samples(&read_with("1,5\n7,2\n", &comma).unwrap(), None), "1.5 7.2");
    let separator = ReadOptions { separator: Some(b','), ..ReadOptions::default() };
    assert_eq!(samples(&read_with("1,5\n7,2\n", &separator).unwrap(), Some("2")), "5 2");
    assert_refused("t;x\n0;1,234\n1;5,678\n", &["`1,234`", "--decimal"]);
    assert_refused("t;x\n0;987\n1;1.234\n", &["`1.234`", "--decimal"]);
    assert_eq!(samples(&read_with("t;x\n0;987\n1;1.234\n", &comma).unwrap(), None), "987 1234");
    let header = ReadOptions { header: Some(true), ..ReadOptions::default() };
    assert_eq!(samples(&read_with("0\n5\n3\n", &header).unwrap(), None), "5 3");
}

#[test]
fn columns_by_name_or_position() {
    let table = read("Höhe,v,V\n5,1,2\n3,4,8\n9,0,0\n");
    assert_eq!(samples(&table, Some("HÖHE")), "5 3 9");
    assert_eq!(samples(&table, Some("V")), samples(&table, Some("3")));
    assert!(table.column(None).unwrap_err().to_string().contains("--column"));
    assert!(table.column(Some("w")).unwrap_err().to_string().contains("`Höhe`, `v`, `V`"));
    assert!(matches!(read("a,a\n5,1\n3,4\n").column(Some("a")), Err(TableError::AmbiguousColumn { .. })));
}

#[test]
fn limits_and_bad_options() {
    assert_refused("1;".repeat(MAX_COLUMNS + 1), &["columns", "limit"]);
    let endless = ntsa_files::read_stream(std::io::repeat(b'1'), &ReadOptions::default());
    assert_eq!(endless.unwrap_err(), Error::LineTooLong { line: 1, limit: MAX_LINE_BYTES });
    for options in [
        ReadOptions { decimal: Some('x'), ..ReadOptions::default() },
        ReadOptions { separator: Some(b'"'), ..ReadOptions::default() },
    ] {
        assert!(matches!(read_with("1\n", &options), Err(Error::BadOption { .. })));
    }
}
