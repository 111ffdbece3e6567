//! Writes fitted weights as Rust source.

use std::{fs, io, path::Path};

/// Writes `WEIGHTS: [(&str, [f64; COLUMNS]); TERMS]` to `path`, which is relative to the workspace.
///
/// `task` is the word after `cargo xtask fit`, and `about` the table's doc comment, in one line.
pub fn write(path: &str, task: &str, about: &str, names: &[&str], weights: &[Vec<f64>]) -> io::Result<()> {
    let (terms, columns) = (names.len(), weights.first().map_or(0, Vec::len));
    let name_width = names.iter().map(|name| name.len() + r#""","#.len()).max().unwrap_or(0);
    let mut text = format!(
        "//! Written by `cargo xtask fit {task}`. Do not edit it by hand.\n\n\
         /// {about}\n\
         #[rustfmt::skip]\n\
         #[allow(clippy::approx_constant)]\n\
         pub(super) const WEIGHTS: [(&str, [f64; {columns}]); {terms}] = [\n"
    );
    for (name, row) in names.iter().zip(weights) {
        let cells: Vec<String> = row.iter().map(|weight| format!("{weight:8.4}")).collect();
        text += &format!("    ({:name_width$} [{}]),\n", format!("{name:?},"), cells.join(", "));
    }
    fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path), text + "];\n")
}
