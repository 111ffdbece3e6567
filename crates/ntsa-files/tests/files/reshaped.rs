//! Files whose rows are not the samples of their series.

use ntsa_files::ReadOptions;

use crate::{read, read_with, samples};

#[test]
fn years_by_months_end_at_the_last_value() {
    let rows = "1999 1 2 3 4 5 6 7 8 9 10 11 12\n2000 13 -99.9 15 -99.9 -99.9 -99.9 -99.9 -99.9 -99.9 -99.9 -99.9 -99.9\n";
    for header in ["", "Year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec\n"] {
        let table = read(&format!("{header}{rows}"));
        assert_eq!(samples(&table, None), "1 2 3 4 5 6 7 8 9 10 11 12 13 NaN 15");
        assert_eq!(table.time_label(14, 1).unwrap(), "2000-04-01");
    }
}

#[test]
fn a_bad_cell_in_a_long_table_spoils_only_its_own_label() {
    let text =
        "date,species,count\n2024-01-01,hare,3\n2024-01-01,lynx,few\n2024-01-02,lynx,1\n2024-01-02,hare,4\n";
    let table =
        read_with(text, &ReadOptions { names: Some("species".into()), ..Default::default() }).unwrap();
    assert_eq!(samples(&table, Some("hare")), "3 4");
    assert!(table.column(Some("lynx")).unwrap_err().to_string().contains("line 3, column `count`: `few`"));
}
