//! One table for each label of a column.

use ntsa_files::{Error, ReadOptions, read_stream_by};

use crate::{npy, samples};

#[test]
fn a_bad_part_names_its_line_and_leaves_the_others() {
    let text = "# survey\nsite,date,x\na,2001-01,1\nb,2001-01-01,7\nc,soon,0\na,2001-02,2\nb,2001-01-02,oops\n\
                a,2001-04,4\nd,2001-01-01,bad\n";
    let parts = read_stream_by(text.as_bytes(), "site", &ReadOptions::default()).unwrap();
    let [(a, Ok(monthly)), (_, Ok(daily)), (_, Err(bad_time)), (_, Ok(last))] = &parts[..] else {
        panic!("{parts:?}")
    };
    assert_eq!((a.as_str(), samples(monthly, None).as_str()), ("a", "1 2 NaN 4"));
    assert!(daily.column(None).unwrap_err().to_string().starts_with("line 7, column `x`: `oops`"));
    assert!(bad_time.to_string().starts_with("line 5, column `date`: `soon` is not a time"));
    assert!(last.column(None).unwrap_err().to_string().starts_with("line 9, column `x`"));
}

#[test]
fn a_column_of_an_array_gives_the_labels() {
    let file = npy("|u1", false, "(4, 2)", &[1, 5, 2, 7, 1, 3, 2, 9]);
    let parts = read_stream_by(&file[..], "1", &ReadOptions::default()).unwrap();
    let found: Vec<_> = parts
        .iter()
        .map(|(name, table)| format!("{name}: {}", samples(table.as_ref().unwrap(), None)))
        .collect();
    assert_eq!(found, ["1: 5 3", "2: 7 9"]);
}

#[test]
fn one_column_cannot_serve_twice() {
    let options = ReadOptions { group: Some("1".into()), ..ReadOptions::default() };
    let parts = read_stream_by(&b"site,x\na,1\na,2\n"[..], "site", &options);
    assert!(matches!(parts, Err(Error::BadOption { flag: "--by", .. })));
}
