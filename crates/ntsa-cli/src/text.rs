//! Numbers and tables as people read them.

use comfy_table::{CellAlignment, Table, presets};

/// About four significant digits; a dash for a missing number.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "-".into(),
        size if size == 0.0 || (1e-4..1e9).contains(&size) => {
            let decimals = (3.0 - size.log10().floor()).clamp(0.0, 8.0) as usize;
            let text = format!("{value:.decimals$}");
            if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
        }
        _ => format!("{value:.3e}"),
    }
}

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

/// Lines of a label and its value.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> String {
    facts.into_iter().map(|(label, value)| format!("{label:<16}{value}\n")).collect()
}
