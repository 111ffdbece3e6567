use std::path::PathBuf;

use clap::Args;
use ntsa_edm::{CcmOptions, CrossMap, Influence, ccm};
use ntsa_report::figures;
use serde::Serialize;
use serde_json::json;

use super::{
    adjust::Adjust,
    model::{Columns, State},
    surrogates::{Kind, kind_name},
};
use crate::{
    Error, Result,
    input::{Dataset, Input, Named},
    lists::List,
    pictures::{Report, page},
    rows::Rows,
    session::Session,
    text::{self, Fact},
};

#[derive(Args)]
pub struct Ccm {
    /// The other column [default: the second, if the file has two]
    #[arg(long)]
    target: Option<String>,
    #[command(flatten)]
    state: State,
    /// Samples from a state to the value that it estimates; may be negative
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    horizon: isize,
    /// Scan these horizons for the delay, such as -8..8
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    horizons: Option<List<isize>>,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    theiler: Option<usize>,
    /// Library sizes [default: eight, up to all rows]
    #[arg(long, value_name = "LIST")]
    sizes: Option<List<usize>>,
    /// Random libraries of each size [default: 100; fewer on long series]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Surrogates for the p-value; 0 for none
    #[arg(long, value_name = "N", default_value_t = CcmOptions::default().surrogates)]
    surrogates: usize,
    #[command(flatten)]
    kind: Kind,
    /// Write skill against library size as CSV; - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    adjust: Adjust,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Direction<'a> {
    embedded: String,
    estimated: &'a str,
    #[serde(flatten)]
    map: &'a CrossMap,
}

impl Ccm {
    pub fn run(&self, session: &Session) -> Result<()> {
        let report = self.report.checked(&self.input, self.output.as_ref())?;
        let output = self.input.destination(self.output.as_ref())?;
        let dataset = self.input.load()?;
        let (columns, terms) = self.columns(&dataset)?;
        let target = columns.data.targets[0];
        let options = CcmOptions {
            dim: self.state.dim,
            lag: self.state.lag,
            terms,
            horizon: self.horizon,
            horizons: self.horizons.clone().map(|list| list.0),
            theiler: self.theiler,
            sizes: self.sizes.clone().map(|list| list.0),
            samples: self.samples,
            surrogates: self.surrogates,
            kind: self.kind.given(&dataset, target)?,
            transform: self.adjust.transform(&dataset, target, None)?,
            mask: self.adjust.mask(&dataset)?,
            seed: session.seed,
            progress: session.progress(),
        };
        let [forward, back] = &ccm(columns.data.clone(), &options)?;
        let directions = [
            Direction { embedded: columns.variables.join(","), estimated: columns.targets[0], map: forward },
            Direction { embedded: columns.targets[0].into(), estimated: columns.variables[0], map: back },
        ];
        let points: Vec<(&Direction, usize)> =
            directions.iter().flat_map(|own| (0..own.map.sizes.len()).map(move |at| (own, at))).collect();
        let rows = Rows::new(points.len())
            .with("embedded", |at| points[at].0.embedded.as_str())
            .with("estimated", |at| points[at].0.estimated)
            .with("size", |at| points[at].0.map.sizes[points[at].1])
            .with("rho", |at| points[at].0.map.rho[points[at].1])
            .with("spread", |at| points[at].0.map.spread[points[at].1]);
        let conclusion = conclusion(&directions);
        report.write(session, || {
            let (maps, names) = ([forward, back], [columns.variables[0], columns.targets[0]]);
            let first = Named { name: names[0], series: columns.data.variables[0] };
            let mut plots = vec![figures::convergence(maps, names)];
            plots.extend(
                forward.scan.as_ref().map(|_| {
                    dataset.with_subject(first, |subject| figures::delay_scan(subject, maps, names))
                }),
            );
            plots.extend(
                [first, columns.target()].map(|column| dataset.with_subject(column, figures::series)),
            );
            let facts = directions.iter().flat_map(|direction| facts(direction, &dataset));
            page(format!("Cross mapping of {} and {}", names[0], names[1]), conclusion.clone(), facts, plots)
        })?;
        session.print_rows(
            (output, &rows),
            &json!({ "conclusion": conclusion, "directions": directions }),
            || {
                let each = directions.iter().map(|direction| text::facts(facts(direction, &dataset)));
                [format!("{conclusion}\n")].into_iter().chain(each).collect::<Vec<_>>().join("\n")
            },
        )
    }

    /// What is left out is the other of a file's two series.
    fn columns<'a>(&self, dataset: &'a Dataset) -> Result<(Columns<'a>, Option<Vec<ntsa_edm::Term>>)> {
        let mut names = dataset.table.series_names();
        names.retain(|&name| Some(name) != self.adjust.mask.as_deref());
        let other = |known: Option<&str>| match names[..] {
            [first, second] => dataset.column(Some(if known == Some(first) { second } else { first })),
            _ => Err(Error::Usage(format!(
                "choose two series with --column and --target, from: {}",
                names.join(", ")
            ))),
        };
        let target = self.target.as_deref().map(|name| dataset.column(Some(name))).transpose()?;
        let (variables, terms) = match self.input.reading.column.is_none() && self.state.terms.is_empty() {
            true => (vec![other(target.map(|target| target.name))?], None),
            false => self.state.variables(dataset)?,
        };
        let target = target.map_or_else(|| other(Some(variables[0].name)), Ok)?;
        if variables.iter().any(|variable| variable.name == target.name) {
            return Err(Error::Usage(format!(
                "{} is both embedded and the --target; choose another",
                target.name
            )));
        }
        Ok((Columns::new(&variables, &[target], &self.adjust), terms))
    }
}

fn conclusion([forward, back]: &[Direction; 2]) -> String {
    let (first, second) = (back.estimated, forward.estimated);
    let one_way = |driver, driven, other_way| match other_way {
        Influence::Follows => {
            format!("{driver} appears to drive {driven}. The skill the other way may be an echo of that.")
        }
        _ => format!("{driver} appears to drive {driven}. There is no evidence for the other way."),
    };
    match [back.map.influence, forward.map.influence] {
        [Influence::Drives, Influence::Drives] => {
            format!("{first} and {second} appear to drive each other, or to move as one.")
        }
        both if both.contains(&Influence::Untested) => {
            let skill = |map: &CrossMap| {
                map.rho.last().copied().filter(|_| map.influence != Influence::NoEvidence).unwrap_or(f64::MIN)
            };
            let (driver, driven) =
                if skill(back.map) >= skill(forward.map) { (first, second) } else { (second, first) };
            format!(
                "The stronger sign is that {driver} drives {driven}. A verdict takes surrogates, and a range of library sizes."
            )
        }
        [Influence::Drives, other] => one_way(first, second, other),
        [other, Influence::Drives] => one_way(second, first, other),
        both if both.contains(&Influence::Follows) => {
            format!("{first} and {second} are linked, but the direction is unclear.")
        }
        _ => format!("There is no evidence that either of {first} and {second} drives the other."),
    }
}

fn facts(Direction { embedded, estimated, map }: &Direction, dataset: &Dataset) -> Vec<Fact> {
    let verdict = match map.influence {
        Influence::Drives => "it appears to",
        Influence::Follows => "unclear: skill peaks too late for a cause",
        Influence::NoEvidence => "no evidence",
        Influence::Untested => "not tested",
    };
    let point = |at: usize| format!("{} with {}", text::number(map.rho[at]), map.sizes[at]);
    let growth = if map.sizes.len() > 1 {
        format!("{} to {}", point(0), point(map.sizes.len() - 1))
    } else {
        point(0)
    };
    let lag = map.lag.map_or_else(String::new, |lag| format!(", lag {}", dataset.duration(lag)));
    let facts = [
        Some(("Question", format!("does {estimated} drive {embedded}? {verdict}"))),
        Some(("Cross map", format!("states of {embedded} (dim {}{lag}) estimate {estimated}", map.dim))),
        Some(("Skill", format!("rho {growth} library states, at horizon {}", map.horizon))),
        map.converges.map(|converges| {
            (
                "Converges",
                format!(
                    "{}{}",
                    if converges { "yes" } else { "no" },
                    if map.scan.is_some() { ", at its best horizon" } else { "" }
                ),
            )
        }),
        map.p_value
            .zip(map.surrogates)
            .map(|(p, kind)| ("p-value", format!("{}, against {}", text::number(p), kind_name(kind)))),
        map.scan.as_ref().map(|scan| {
            let highest = scan.rho.iter().copied().fold(f64::NAN, f64::max);
            ("Best horizon", format!("{}, with rho {}", dataset.duration(scan.best), text::number(highest)))
        }),
        map.scan
            .as_ref()
            .and_then(|scan| scan.delay)
            .filter(|_| map.influence == Influence::Drives)
            .map(|delay| ("Delay", dataset.duration(delay))),
    ];
    facts.into_iter().flatten().collect()
}
