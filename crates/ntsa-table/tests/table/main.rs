//! Tables, through the public API.

mod any_draft;
mod drafts;
mod joins;
mod parts;
mod reshaped;
mod sentinels;
mod spans;
mod timelines;

use std::fmt::{Debug, Display};

use ntsa_table::{Arrangement, Draft, Table};

/// Adds a column of the labels between bars. An empty one is missing.
fn with_text(draft: Draft, name: &str, labels: &str) -> Draft {
    let mut names: Vec<_> = labels.split('|').filter(|label| !label.is_empty()).map(String::from).collect();
    names.sort();
    names.dedup();
    let code = |label| names.iter().position(|name| name == label).map(|code| code as u32);
    let codes = labels.split('|').map(code).collect();
    draft.with_labels(name, names, codes)
}

/// The times between bars, numbers or dates, beside a series that counts the rows from 1.
fn timed(times: &str, series: &str) -> Draft {
    let draft = match times.split('|').map(str::parse).collect() {
        Ok(numbers) => Draft::new().with_numbers("time", numbers),
        Err(_) => with_text(Draft::new(), "time", times),
    };
    draft.with_numbers(series, times.split('|').zip(1..).map(|(_, count)| f64::from(count)).collect())
}

fn plain(draft: Draft) -> Table {
    draft.arrange(&Arrangement::default()).unwrap()
}

fn by_site() -> Arrangement {
    Arrangement { group: Some("site".into()), ..Arrangement::default() }
}

fn grouped(draft: Draft, sites: &str) -> Table {
    with_text(draft, "site", sites).arrange(&by_site()).unwrap()
}

/// The samples of a column as text, in which NaN equals NaN.
fn samples(table: &Table, column: &str) -> String {
    table.column(Some(column)).unwrap().values.iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
}

fn times(table: &Table) -> String {
    (0..table.len()).map(|row| table.time_label(row, 0).unwrap()).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, impl Display>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "{message}");
}
