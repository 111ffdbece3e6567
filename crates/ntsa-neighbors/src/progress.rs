use std::{fmt, sync::Arc};

/// Watches long work, and can stop it. Its methods are called from worker threads.
pub trait Observer: Send + Sync {
    /// A stage of `steps` steps has begun. It replaces the one before.
    fn begin(&self, _stage: &str, _steps: u64) {}

    /// Another `steps` steps of the current stage are done.
    fn advance(&self, _steps: u64) {}

    /// Polled every few milliseconds of work; `true` ends it with [`Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// An [`Observer`] asked for the work to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// The handle through which work reaches an [`Observer`]. The default has none.
#[derive(Clone, Default)]
pub struct Progress {
    observer: Option<Arc<dyn Observer>>,
    muted: bool,
}

impl Progress {
    /// Reports to `observer`.
    pub fn new(observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), muted: false }
    }

    /// A handle for work inside one step of a larger stage: it can be cancelled, but reports nothing.
    #[must_use]
    pub fn nested(&self) -> Self {
        Self { observer: self.observer.clone(), muted: true }
    }

    /// Announces a stage of `steps` steps.
    pub fn begin(&self, stage: &str, steps: usize) {
        if let (Some(observer), false) = (&self.observer, self.muted) {
            observer.begin(stage, steps as u64);
        }
    }

    /// Reports finished steps, then [checks](Self::check) for cancellation.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        if let (Some(observer), false) = (&self.observer, self.muted) {
            observer.advance(steps as u64);
        }
        self.check()
    }

    /// Fails once the observer has asked to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        match &self.observer {
            Some(observer) if observer.is_cancelled() => Err(Cancelled),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").field("observed", &self.observer.is_some()).finish()
    }
}
