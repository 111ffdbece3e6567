use ntsa_edm::{CrossMap, Influence, Outcome};
use serde::Serialize;

use crate::{
    job::{About, Explain},
    show::{Figure, Finding, Rows, Summary, charts, number, p_value},
};

/// One question: does the estimated series drive the embedded one?
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Direction {
    /// The names of the series that states are made of.
    pub embedded: String,
    /// The name of the possible driver.
    pub estimated: String,
    /// The answer, with its evidence.
    #[serde(flatten)]
    pub map: CrossMap,
}

/// The result of [`Ccm`](super::Ccm).
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Directions {
    /// What the directions say together, in a sentence or two.
    pub conclusion: String,
    /// Whether the target drives the embedded column, and then the other way.
    pub directions: Vec<Direction>,
}

impl Directions {
    pub(super) fn new(directions: Vec<Direction>) -> Self {
        let conclusion = match &directions[..] {
            [forward, back] => both_ways(forward, back),
            each => each.iter().map(Direction::sentence).collect(),
        };
        Self { conclusion, directions }
    }
}

fn both_ways(forward: &Direction, back: &Direction) -> String {
    let (first, second) = (&back.estimated, &forward.estimated);
    let one_way = |driver: &str, driven: &str, other_way: Influence| {
        let rest = match other_way {
            Influence::Follows => "The skill the other way may be an echo of that.",
            Influence::NoEvidence => "There is no evidence for the other way.",
            _ => "The other way could not be tested.",
        };
        format!("{driver} appears to drive {driven}. {rest}")
    };
    match [back.map.influence, forward.map.influence] {
        [Influence::Drives, Influence::Drives] => {
            format!("{first} and {second} appear to drive each other, or to move as one.")
        }
        [Influence::Drives, other] => one_way(first, second, other),
        [other, Influence::Drives] => one_way(second, first, other),
        [Influence::NoEvidence, Influence::NoEvidence] => {
            format!("There is no evidence that either of {first} and {second} drives the other.")
        }
        [Influence::Untested, Influence::Untested] => {
            let is_first_stronger = back.map.rho.last() >= forward.map.rho.last();
            let (driver, driven) = if is_first_stronger { (first, second) } else { (second, first) };
            format!("Neither way could be tested. The stronger sign is that {driver} drives {driven}.")
        }
        both if both.contains(&Influence::Untested) => format!("{} {}", back.sentence(), forward.sentence()),
        _ => format!("{first} and {second} are linked, but the direction is unclear."),
    }
}

impl Direction {
    fn sentence(&self) -> String {
        let Self { embedded, estimated, .. } = self;
        match self.map.influence {
            Influence::Drives => format!("{estimated} appears to drive {embedded}."),
            Influence::Follows => {
                format!("{estimated} is linked to {embedded}, but too late to be its cause.")
            }
            Influence::NoEvidence => format!("There is no evidence that {estimated} drives {embedded}."),
            _ => format!("Whether {estimated} drives {embedded} could not be tested."),
        }
    }

    fn findings(&self, about: &About) -> Vec<Finding> {
        let Self { embedded, estimated, map } = self;
        let verdict = match map.influence {
            Influence::Drives => "it appears to",
            Influence::Follows => "unclear: skill peaks too late for a cause",
            Influence::NoEvidence => "no evidence",
            _ => "not tested",
        };
        let point = |at: usize| format!("{} with {}", number(map.rho[at]), map.sizes[at]);
        let growth = match map.sizes.len() {
            1 => point(0),
            count => format!("{} to {}", point(0), point(count - 1)),
        };
        let lag = map.lag.map_or_else(String::new, |lag| format!(", lag {}", about.duration(lag)));
        let at_best = if map.scan.is_some() { ", at its best horizon" } else { "" };
        let converges =
            map.converges.map(|converges| format!("{}{at_best}", if converges { "yes" } else { "no" }));
        let p_value = map.p_value.zip(map.surrogates).map(|(p, kind)| p_value(p, map.p_at_floor, kind));
        let best_horizon = map.scan.as_ref().map(|scan| {
            let highest = scan.rho.iter().copied().fold(f64::NAN, f64::max);
            format!("{}, with rho {}", about.duration(scan.best), number(highest))
        });
        let tests = [
            ("convergence", &map.tests.convergence),
            ("surrogates", &map.tests.surrogates),
            ("timing", &map.tests.timing),
        ];
        let not_run = tests.into_iter().filter_map(|(name, outcome)| match outcome {
            Outcome::NotRun { reason } => {
                Some(Finding::new("Not run", format!("the test of {name}")).because(reason))
            }
            _ => None,
        });
        Summary::default()
            .with("Question", format!("does {estimated} drive {embedded}? {verdict}"))
            .with("Cross map", format!("states of {embedded} (dim {}{lag}) estimate {estimated}", map.dim))
            .with("Skill", format!("rho {growth} library states, at horizon {}", map.horizon))
            .with_some("Converges", converges)
            .with_some("p-value", p_value)
            .with_some("Best horizon", best_horizon)
            .with_some("Delay", self.delay().map(|delay| about.duration(delay)))
            .with_all(not_run)
            .findings
    }

    /// Only a driver has one.
    fn delay(&self) -> Option<usize> {
        self.map.scan.as_ref()?.delay.filter(|_| self.map.influence == Influence::Drives)
    }
}

impl Explain for Directions {
    fn summary(&self, about: &About) -> Summary {
        let title = format!("Cross mapping of {} and {}", about.subject(1).name, about.name());
        Summary::new(title, &self.conclusion)
            .with_all(self.directions.iter().flat_map(|own| own.findings(about)))
    }

    fn words(&self, about: &About) -> String {
        let block = |own: &Direction| Summary::default().with_all(own.findings(about)).to_string();
        let blocks: Vec<String> = self.directions.iter().map(|own| block(own).trim().into()).collect();
        format!("{}\n\n{}", self.conclusion, blocks.join("\n\n"))
    }

    fn rows<'a>(&'a self, _: &'a About) -> Rows<'a> {
        Rows::stacked(self.directions.iter().map(|Direction { embedded, estimated, map }| {
            Rows::new(map.sizes.len())
                .with_text("embedded", |_| Some(embedded))
                .with_text("estimated", |_| Some(estimated))
                .with("size", |at| map.sizes[at])
                .with("rho", |at| map.rho[at])
                .with("spread", |at| map.spread[at])
                .with_text("influence", |_| Some(map.influence.name()))
                .with("p_value", |_| map.p_value)
        }))
    }

    fn main_numbers<'a>(&'a self, _: &'a About) -> Rows<'a> {
        Rows::new(1).with_text("conclusion", |_| Some(&self.conclusion))
    }

    fn figures(&self, about: &About) -> Vec<Figure> {
        let (target, first) = (about.subject(0), about.subject(1));
        let maps = || self.directions.iter().map(|own| &own.map);
        let names = [first.name, target.name];
        let mut figures = vec![charts::convergence(maps(), names)];
        if maps().any(|map| map.scan.is_some()) {
            figures.push(charts::delay_scan(&first, maps(), names));
        }
        figures.extend([&first, &target].map(charts::series));
        figures
    }
}
