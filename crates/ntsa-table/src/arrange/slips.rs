//! Labels that were typed in more than one way, such as `north`, `North` and `north.`.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::cells::labels::Labels;

/// A spelling is a slip if another has this many times its rows. Genotypes such as `AA` and `Aa` have not.
const USUAL_TO_SLIP: usize = 10;

/// Gives the rows of a rare spelling to the usual one. The notes name the first that was, and the first that
/// was too common for that.
pub(super) fn mend(labels: Labels, notes: &mut Vec<String>) -> Labels {
    let mut rows = vec![0; labels.names.len()];
    labels.codes.iter().for_each(|&code| rows[code as usize] += 1);
    let plain: Vec<String> = labels.names.iter().map(|name| plain_spelling(name)).collect();
    let mut usual: HashMap<&str, usize> = HashMap::new();
    for (code, plain) in plain.iter().enumerate() {
        let commonest = usual.entry(plain).or_insert(code);
        if rows[code] > rows[*commonest] {
            *commonest = code;
        }
    }
    let usual_of = |code: usize| usual[plain[code].as_str()];
    let is_slip = |code: usize| rows[code] * USUAL_TO_SLIP <= rows[usual_of(code)];
    let (slips, alike): (Vec<_>, Vec<_>) =
        (0..rows.len()).filter(|&code| usual_of(code) != code).partition(|&code| is_slip(code));

    for (codes, outcome) in [(&slips, "was read as"), (&alike, "was kept apart from")] {
        let Some(&code) = codes.first() else { continue };
        let others = match codes.len() - 1 {
            0 => String::new(),
            count => format!(", and likewise {count} more"),
        };
        let (name, usual) = (&labels.names[code], &labels.names[usual_of(code)]);
        notes.push(format!("the label `{name}` {outcome} `{usual}`{others}"));
    }
    if slips.is_empty() {
        return labels;
    }
    let mended =
        |&code: &u32| Some(if is_slip(code as usize) { usual_of(code as usize) as u32 } else { code });
    let codes: Vec<_> = labels.codes.iter().map(mended).collect();
    Labels::from_codes(labels.names, &codes)
}

fn plain_spelling(name: &str) -> String {
    name.trim_end_matches(['.', ' ']).nfkc().flat_map(char::to_lowercase).collect()
}
