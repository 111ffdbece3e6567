//! Each method's results on real recordings, and what the command prints about them.

use serde_json::Value;

use crate::run;

const CALLS: &[&str] = &[
    "analyze laser.csv",
    "embed sunspots.csv --dim 3 --lag 2",
    "ami laser.csv --max-lag 8",
    "lag co2.csv",
    "fnn laser.csv",
    "cao laser.csv",
    "d2 laser.csv",
    "takens laser.csv",
    "lyapunov cases/data/ref_henon.csv",
    "scan sunspots.csv --dims 1-4 --lags 1-2",
    "forecast sunspots.csv --library 1-250 --predict 251-309",
    "theta sunspots.csv --thetas 0,1,4",
    "horizon sunspots.csv --horizons 1-3",
    "ccm cases/data/ref_coupled.csv --samples 20",
    "xmap cases/data/ref_four.csv",
    "nonlinearity sunspots.csv --surrogates 19",
    "generate henon --samples 4 --noise 0.1",
];

/// One line for each field, with six digits so as to hold on any CPU, and long lists cut short.
fn outline(value: &Value, depth: usize) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            format!("{:.5e}", number.as_f64().unwrap()).parse::<f64>().unwrap().to_string()
        }
        Value::Array(items) => {
            let stride =
                items.len().div_ceil(if items.first().is_some_and(Value::is_number) { 10 } else { 4 });
            let shown: Vec<String> =
                items.iter().step_by(stride.max(1)).map(|item| outline(item, 3)).collect();
            format!(
                "[{}]{}",
                shown.join(", "),
                if stride > 1 { format!(" of {}", items.len()) } else { String::new() }
            )
        }
        Value::Object(fields) => {
            let lead = if depth < 2 { format!("\n{}", "  ".repeat(depth)) } else { " ".into() };
            fields.iter().map(|(key, value)| format!("{lead}{key}: {}", outline(value, depth + 1))).collect()
        }
        other => other.to_string(),
    }
}

#[test]
fn results_and_summaries() {
    for call in CALLS {
        let (summary, json) = (run(call).text(), run(&format!("{call} --json")).json());
        let name = call.split(' ').next().unwrap();
        let both = format!("$ ntsa {call}\n{summary}\n$ ntsa {call} --json{}", outline(&json, 0));
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name, both);
        });
    }
}

#[test]
fn one_thread_and_four_give_the_same_bits() {
    for call in CALLS {
        let [one, four] = [1, 4].map(|threads| run(&format!("{call} --json --threads {threads}")).text());
        assert!(one == four, "{call}");
    }
}
