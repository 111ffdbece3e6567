//! A progress bar on standard error, shown only on a terminal and once the work has proved slow.

use std::{
    io::IsTerminal,
    sync::Arc,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use ntsa_analysis::{Observer, Progress};

const QUIET: Duration = Duration::from_millis(500);

pub struct Bar(Option<Arc<Shown>>);

struct Shown {
    bar: ProgressBar,
    start: Instant,
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:24} {bar:30} {percent:>3}%  {eta} left");
        let shown = style.ok().filter(|_| std::io::stderr().is_terminal());
        Self(shown.map(|style| {
            Arc::new(Shown { bar: ProgressBar::hidden().with_style(style), start: Instant::now() })
        }))
    }

    pub fn progress(&self) -> Progress {
        self.0.clone().map_or_else(Progress::default, |shown| Progress::new(shown))
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|shown| shown.bar.finish_and_clear());
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Observer for Shown {
    fn begin(&self, stage: &str, steps: u64) {
        self.bar.reset();
        self.bar.set_length(steps);
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, steps: u64) {
        if self.bar.is_hidden() && self.start.elapsed() > QUIET {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(steps);
    }
}
