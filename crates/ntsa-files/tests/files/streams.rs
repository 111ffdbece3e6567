//! Following a stream that is still being written.

use std::io::{self, BufReader, Read};

use ntsa_files::{ReadOptions, follow};

/// Stands for a writer that has not sent its next line yet.
struct NotYet;

impl Read for NotYet {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("waited for a line that was not needed")
    }
}

#[test]
fn samples_come_without_waiting_for_the_next_line() {
    for (text, column, expected) in [
        ("1\n", None, "1"),
        ("\u{feff}x\r1\r", None, "1"),
        ("x\r\nNA\r\n1.5\r\n\r\n2\r\n", None, "NaN 1.5 NaN 2"),
        ("Logger 7\nt,x\n0,5\n", None, "5"),
        ("# t  value\n 0.0  5\n 0.5  3\n", None, "5 3"),
        ("a;b\n1;0,5\n2;\n", Some("b"), "0.5 NaN"),
        ("2024-01-01,5\n", None, "5"),
    ] {
        let stream = follow(BufReader::new(text.as_bytes().chain(NotYet)), column, &ReadOptions::default());
        let samples: Vec<_> =
            stream.take(expected.split(' ').count()).map(|sample| sample.unwrap().to_string()).collect();
        assert_eq!(samples.join(" "), expected, "{text:?}");
    }
}

#[test]
fn errors() {
    let all = |text: &str| follow(text.as_bytes(), None, &ReadOptions::default()).collect::<Vec<_>>();
    assert!(
        matches!(&all("1\noops\n2\n")[..], [Ok(_), Err(error), Ok(_)] if error.to_string().contains("line 2"))
    );
    assert!(matches!(&all("a,b\n1,2\n")[..], [Err(error)] if error.to_string().contains("--column")));
    assert!(all("x\n").is_empty());
}

#[test]
fn a_number_can_mark_a_missing_sample() {
    let options = ReadOptions { missing: vec!["-999".into()], ..ReadOptions::default() };
    let samples = follow(&b"x\n1\n-999.0\n"[..], None, &options).map(|sample| sample.unwrap().to_string());
    assert_eq!(samples.collect::<Vec<_>>(), ["1", "NaN"]);
}
