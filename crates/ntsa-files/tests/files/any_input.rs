//! No input panics, and whatever is read is consistent.

use ntsa_files::{ReadOptions, TimeColumn, follow, read_stream};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn exercise(bytes: &[u8], options: &ReadOptions) {
    follow(bytes, None, options).for_each(drop);
    let Ok(table) = read_stream(bytes, options) else { return };
    for column in table.series().into_iter().filter_map(|(_, column)| column.ok()) {
        assert_eq!(column.values.len(), table.len());
        assert!(!column.values.iter().any(|value| value.is_infinite()));
    }
    assert!(
        table.group_starts().is_sorted() && table.group_starts().iter().all(|&start| start < table.len())
    );
    assert!(table.time_step().is_none_or(|step| step.size > 0.0));
    for row in [0, table.len() - 1, table.len()] {
        for ahead in [isize::MIN, -1, 0, 1, isize::MAX] {
            let _ = (table.time_label(row, ahead), table.group_name(row), table.column(None));
        }
    }
}

fn options() -> impl Strategy<Value = ReadOptions> {
    let time =
        select(vec![TimeColumn::Auto, TimeColumn::Auto, TimeColumn::None, TimeColumn::Column("2".into())]);
    (time, select(vec![None, None, Some("1".to_owned())]), select(vec![None, None, Some(true), Some(false)]))
        .prop_map(|(time, group, header)| ReadOptions { time, group, header, ..ReadOptions::default() })
}

fn good_files() -> Vec<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_column(0, 0, [5.0, 3.0, 9.0]).unwrap();
    vec![
        b"site,date,x\na,2001-01-31,1.5\nb,2001-01-31,\na,2001-02-28,2\na,2001-04-30,3\n".into(),
        b"Title;\r\n;\r\nZeit;\"x\"\r\n0;0,5\r\n1;1.234,5\r\n3;7\r\n".into(),
        b"# date time x\n1/12/24 23:00  5\n1/13/24 00:00\n1/13/24 01:00  3\n".into(),
        crate::npy("<i2", false, "(3, 2)", &[1, 0, 5, 0, 2, 0, 3, 0, 3, 0, 9, 0]),
        workbook.save_to_buffer().unwrap(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes(bytes in prop::collection::vec(any::<u8>(), 0..100), options in options()) {
        exercise(&bytes, &options);
    }

    #[test]
    fn arbitrary_cells(
        pieces in prop::collection::vec(select(vec![
            "\n", "\n", "\n", "\r", ",", ",", ";", " ", "\t", "\"", "#", ".", "-", "0", "1", "2", "234", "1e308", "-1e308",
            "1e-320", "NA", "inf", "time", "é", "9999-12-31", "0000-01-01", "01/02/03", "23:59", "\u{feff}",
        ]), 0..30),
        options in options(),
    ) {
        exercise(pieces.concat().as_bytes(), &options);
    }

    #[test]
    fn mutated_files(
        mut bytes in select(good_files()),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), b'0'..=b'9', Just(b'\n')], 0..3), 0..4),
        options in options(),
    ) {
        for (place, byte, edit) in edits {
            let place = place.index(bytes.len());
            match edit {
                0 => bytes[place] = byte,
                1 => bytes.insert(place, byte),
                _ => drop(bytes.remove(place)),
            }
        }
        exercise(&bytes, &options);
    }
}
