//! The cases in `fixtures/cases`: the peers' values, and awkward input.

use serde_json::Value;

use crate::{fixtures, run_in};

fn at_path(value: &Value, path: &[&str]) -> Option<Value> {
    match (path, value) {
        ([], _) | (_, Value::Null) => Some(value.clone()),
        (["*", rest @ ..], Value::Array(items)) => items.iter().map(|item| at_path(item, rest)).collect(),
        ([index, rest @ ..], Value::Array(items)) => at_path(items.get(index.parse::<usize>().ok()?)?, rest),
        ([key, rest @ ..], _) => at_path(value.get(key)?, rest),
    }
}

fn agrees(got: &Value, want: &Value, tolerance: f64) -> bool {
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    match (got, want) {
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| agrees(got, want, tolerance))
        }
        (_, Value::Object(rule)) => {
            (number(&rule["between"][0])..=number(&rule["between"][1])).contains(&number(got))
        }
        (_, Value::Number(_)) => {
            (number(got) - number(want)).abs() <= tolerance * number(want).abs().max(1.0)
        }
        _ => got == want,
    }
}

fn check(file: &str) {
    let folder = fixtures().join("cases");
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
    assert!(cases.len() > 10);
    for case in cases {
        let (name, run) =
            (&case["name"], run_in(&folder, &format!("{} --json", case["args"].as_str().unwrap()), ""));
        if let Some(pattern) = case["error"].as_str() {
            let pattern = regex_lite::Regex::new(&format!("(?i){pattern}")).unwrap();
            assert!(matches!(run.status, 1 | 2) && pattern.is_match(&run.stderr), "{name}: {run:?}");
            continue;
        }
        let output = run.json();
        for (path, want) in case["expect"].as_object().unwrap() {
            let got = at_path(&output, &path.split('.').collect::<Vec<_>>());
            let tolerance = case["tolerance"].as_f64().unwrap_or(1e-9);
            assert!(
                got.as_ref().is_some_and(|got| agrees(got, want, tolerance)),
                "{name}: {path} is {got:?}"
            );
        }
    }
}

#[test]
fn gives_the_peers_numbers() {
    check("reference.json");
}

#[test]
fn copes_with_awkward_input() {
    check("awkward.json");
}
