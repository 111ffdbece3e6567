//! Columns as a data frame hands them over.

use std::sync::Arc;

use ntsa_table::{Arrangement, Draft, MAX_COLUMNS, Spelling, Table, TimeColumn};

use crate::{assert_refused, by_site, grouped, plain, samples, timed, times, with_text};

const DAY: f64 = 86_400.0;

fn three() -> Draft {
    Draft::new().with_numbers("x", vec![5.0, 3.0, 9.0])
}

#[test]
fn dates_keep_their_zone() {
    let table = plain(three().with_dates("when", vec![0.0, 3600.0, 10_800.0], Some(3600)));
    assert_eq!(samples(&table, "x"), "5 3 NaN 9");
    assert_eq!(table.time_label(2, 0).unwrap(), "1970-01-01T02:00:00+01:00");
    let table = plain(three().with_dates("when", vec![0.0, DAY, 2.0 * DAY], Some(3600)));
    assert_eq!(table.timeline().spelling(), Some(Spelling::Date));
}

#[test]
fn faults_of_a_draft_are_named() {
    let arrange = |draft: Draft| draft.counting_from_zero().arrange(&by_site());
    let names = |names: [&str; 2]| names.map(String::from).to_vec();
    assert_refused(arrange(Draft::new()), "empty");
    assert_refused(arrange(three()), "no column `site`");
    assert_refused(arrange(three().with_numbers("site", vec![1.0])), "`site` has 1 rows where `x` has 3");
    assert_refused(arrange(with_text(three(), "site", "a||b")), "row 1: the --group column");
    assert_refused(arrange(three().with_numbers("site", vec![1.0, 1.0, f64::NAN])), "row 2");
    assert_refused(arrange(three().with_labels("site", names(["a", "b"]), vec![Some(2); 3])), "code 2");
    let codes = vec![Some(0), Some(1), Some(0)];
    assert_refused(arrange(three().with_labels("site", names(["a", "a"]), codes)), "both `a`");
    let dated = three().with_dates("when", vec![0.0, f64::NAN, DAY], None);
    assert_refused(arrange(with_text(dated, "site", "a|b|a")), "row 1, column `when`: the time is missing");
}

#[test]
fn a_bad_column_errs_only_if_used() {
    let draft =
        three().with_unusable("z", "it is complex".into()).with_numbers("y", vec![1.0, f64::INFINITY, 0.0]);
    assert_refused(plain(draft.clone()).column(Some("y")), "line 2, column `y`: `inf` is infinite");
    let table = plain(draft.counting_from_zero());
    assert_eq!(table.series_names(), ["x", "y"]);
    assert_refused(table.shared("y"), "row 1");
    assert_refused(table.column(Some("z")), "it is complex");
    assert_refused(Table::from_series("x", vec![0.0, f64::NEG_INFINITY]).column(None), "row 1");
}

#[test]
fn numbers_and_dates_serve_as_labels() {
    let table = three().with_numbers("site", vec![1.0, 2.5, 1.0]).arrange(&by_site()).unwrap();
    assert_eq!(table.timeline().group_names(), ["1", "2.5"]);
    assert_eq!(samples(&table, "x"), "5 9 3");
    let table = three().with_dates("site", vec![DAY, 0.0, DAY], None).arrange(&by_site()).unwrap();
    assert_eq!(table.timeline().group_names(), ["1970-01-02", "1970-01-01"]);
}

#[test]
fn an_index_is_the_time_only_as_a_last_resort() {
    let indexed =
        |index: [f64; 4]| Draft::new().with_numbers("x", vec![5.0, 3.0, 9.0, 1.0]).with_index(index.into());
    for (index, expected) in [
        ([2001.0, 2002.0, 2003.0, 2004.0], "5 3 9 1"),
        ([0.0, 1.0, 3.0, 4.0], "5 3 NaN 9 1"),
        ([2005.0, 2004.0, 2002.0, 2001.0], "1 9 NaN 3 5"),
        ([200_111.0, 200_112.0, 200_201.0, 200_202.0], "5 3 9 1"),
    ] {
        let table = plain(indexed(index));
        assert_eq!((table.time_name(), samples(&table, "1").as_str()), (Some("index"), expected));
    }
    for index in [
        [0.0, 1.0, 2.0, 3.0],
        [3.0, 2.0, 1.0, 0.0],
        [0.0, 1.0, 3.0, 7.0],
        [0.0, 1.0, 2.0, 1e9],
        [0.0, 1.0, 0.0, 1.0],
        [1.0, 2.0, f64::NAN, 4.0],
    ] {
        let table = plain(indexed(index));
        assert_eq!((table.time_name(), samples(&table, "x").as_str()), (None, "5 3 9 1"), "{index:?}");
        assert!(table.notes().is_empty());
    }
    let holed = || indexed([0.0, 1.0, 3.0, 4.0]);
    assert_eq!(grouped(holed(), "a|a|b|b").time_name(), None);
    assert_eq!(plain(holed().with_numbers("t", vec![0.0, 0.5, 1.0, 1.5])).time_name(), Some("t"));
    assert_eq!(
        holed().arrange(&Arrangement { time: TimeColumn::None, ..Default::default() }).unwrap().len(),
        4
    );
}

#[test]
fn only_times_that_descend_in_every_group_are_reversed() {
    let table = grouped(timed("4|9|3|8|1", "x"), "a|b|a|b|a");
    assert_eq!((times(&table).as_str(), samples(&table, "x").as_str()), ("1|2|3|4|8|9", "5 NaN 3 1 4 2"));
    assert_refused(with_text(timed("2|1|1|2", "x"), "site", "a|a|b|b").arrange(&by_site()), "out of order");
}

#[test]
fn lists_of_columns() {
    let table = plain(three().with_numbers("y", vec![1.0; 3]).with_numbers("x,y", vec![2.0; 3]));
    let names = |list| table.columns(list).unwrap().iter().map(|column| column.name).collect::<Vec<_>>();
    assert_eq!((names("x,y"), names("Y, 1")), (vec!["x,y"], vec!["y", "x"]));
    assert_refused(table.columns("x,z"), "no column `z`");
    assert!(Arc::ptr_eq(&table.shared("x").unwrap(), &table.clone().shared("x").unwrap()));
}

#[test]
fn columns_in_memory_may_be_more_than_a_file_holds() {
    let names: Vec<_> = (0..2 * MAX_COLUMNS).map(|column| format!("c{column}")).collect();
    let draft = names.iter().fold(Draft::new(), |draft, name| draft.with_numbers(name, vec![1.0]));
    assert_eq!(plain(draft).columns(&names.join(",")).unwrap().len(), 2 * MAX_COLUMNS);
}

#[test]
fn a_declared_series_is_one_whatever_it_holds() {
    let ramp = || vec![1.0, 2.0, 3.0];
    let table = plain(
        Draft::new()
            .with_series("time", ramp())
            .with_series("blank", vec![f64::NAN; 3])
            .with_numbers("lone", ramp()),
    );
    assert_eq!(table.series_names(), ["time", "blank", "lone"]);
    assert_eq!((table.time_name(), samples(&table, "blank").as_str()), (None, "NaN NaN NaN"));
}
