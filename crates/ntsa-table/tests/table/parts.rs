//! One table for each label.

use ntsa_table::{Arrangement, Draft};

use crate::{assert_refused, by_site, samples, timed, with_text};

#[test]
fn each_part_has_its_own_step() {
    let draft = Draft::new()
        .with_numbers("elapsed", vec![0.0, 0.0, 0.3, 7.0, 0.6, 14.0, 0.9, 21.0])
        .with_numbers("x", vec![5.0, 1.0, 3.0, 8.0, 9.0, 2.0, 4.0, 6.0]);
    let parts =
        with_text(draft, "who", "b|a|b|a|b|a|b|a").arrange_by("who", &Arrangement::default()).unwrap();
    let found: Vec<_> = parts
        .into_iter()
        .map(|(name, table)| {
            let table = table.unwrap();
            assert_eq!(table.series_names(), ["x"]);
            format!("{name} every {}: {}", table.time_step().unwrap(), samples(&table, "x"))
        })
        .collect();
    assert_eq!(found, ["b every 0.3: 5 3 9 4", "a every 7: 1 8 2 6"]);
}

#[test]
fn parts_have_groups_and_fail_alone() {
    let draft = with_text(timed("1|1|1|2|1|2|1", "x"), "site", "n|s|s|n|s|s|n");
    let parts =
        with_text(draft.clone(), "who", "a|b|a|a|b|a|c").counting_from_zero().arrange_by("who", &by_site());
    let [(_, Ok(a)), (_, b), (_, Ok(c))] = &parts.unwrap()[..] else { panic!("expected three parts") };
    assert_eq!((samples(a, "x").as_str(), a.group_starts()), ("1 4 3 6", &[2][..]));
    assert_eq!(a.timeline().group_names(), ["n", "s"]);
    assert_refused(b.as_ref(), "row 4, column `time`: the time 1 is repeated");
    assert_eq!(samples(c, "x"), "7");
    assert_refused(
        with_text(draft, "who", "a|b||a|b|a|c").arrange_by("who", &by_site()),
        "line 3: the --by column",
    );
}

#[test]
fn very_many_parts() {
    const PARTS: u32 = 100_000;
    let column = |value: fn(u32) -> u32| (0..3 * PARTS).map(|row| f64::from(value(row))).collect();
    let draft = Draft::new()
        .with_numbers("who", column(|row| row % PARTS))
        .with_numbers("time", column(|row| row / PARTS))
        .with_numbers("x", column(|row| row + 7));
    let parts = draft.arrange_by("who", &Arrangement::default()).unwrap();
    let (name, last) = parts.last().unwrap();
    assert_eq!((parts.len(), name.as_str()), (PARTS as usize, "99999"));
    assert_eq!(samples(last.as_ref().unwrap(), "x"), "100006 200006 300006");
}

#[test]
fn a_rare_spelling_of_a_label_is_a_slip_and_a_common_one_is_not() {
    let parts = |usual: &str, other: &str, other_rows: u32| {
        let codes = (0..40).map(|row| Some(u32::from(row < other_rows))).collect();
        let draft = Draft::new().with_labels("site", vec![usual.into(), other.into()], codes);
        let draft = draft.with_series("x", vec![1.0; 40]);
        let parts = draft.arrange_by("site", &Arrangement::default()).unwrap();
        parts.into_iter().map(|(label, table)| (label, table.unwrap().len())).collect::<Vec<_>>()
    };
    for slip in ["Nörd", "nörd.", "no\u{308}rd", "ｎörd"] {
        assert_eq!(parts("nörd", slip, 2), [("nörd".to_owned(), 40)]);
    }
    assert_eq!(parts("AA", "Aa", 15), [("Aa".to_owned(), 15), ("AA".to_owned(), 25)]);
}
