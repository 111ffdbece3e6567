//! Numbers and tables as people read them.

use comfy_table::{CellAlignment, Table, presets};
pub use ntsa_analysis::number;

pub fn or_not_found(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "not found".into(), |value| value.to_string())
}

/// Right-aligned columns under a header.
pub fn table(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// A label and its value.
pub type Fact = (&'static str, String);

pub fn facts(facts: impl IntoIterator<Item = Fact>) -> String {
    facts.into_iter().map(|(label, value)| format!("{label:<16}{value}\n")).collect()
}
