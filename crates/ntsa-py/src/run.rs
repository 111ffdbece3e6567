//! Runs work without the interpreter lock, where Ctrl-C can stop it, and on threads that exist.

use std::{
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use ntsa_analysis::JobError;
use ntsa_edm::{Observer, Progress};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::errors::{invalid, raised};

/// Work on fewer values is over in moments, and is not worth handing to another thread.
const BRIEF: usize = 4000;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Stop(AtomicBool);

impl Observer for Stop {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// `cost` is about the number of values times the passes over them.
pub fn run<T: Send, E: Into<JobError>>(
    py: Python,
    cost: usize,
    work: impl FnOnce(Progress) -> Result<T, E> + Send,
) -> PyResult<T> {
    run_on(py, None, cost, work)
}

/// As [`run`], on this many threads of its own if that is given.
pub fn run_on<T: Send, E: Into<JobError>>(
    py: Python,
    threads: Option<usize>,
    cost: usize,
    work: impl FnOnce(Progress) -> Result<T, E> + Send,
) -> PyResult<T> {
    let work = |progress| work(progress).map_err(Into::into);
    // A caller's own predictor may call back in from a worker, which must not wait for the others.
    let is_worker = rayon::current_thread_index().is_some();
    let pool = if is_worker { None } else { pool(threads)? };
    if is_worker || (cost < BRIEF && pool.is_none()) {
        return py.detach(|| work(Progress::default())).map_err(|error| raised(py, error));
    }
    let outcome = py.detach(|| match &pool {
        Some(pool) => pool.in_place_scope(|scope| watch(scope, work)),
        None => rayon::in_place_scope(|scope| watch(scope, work)),
    });
    outcome?.map_err(|error| raised(py, error))
}

/// Only the main thread sees signals, so it waits while the pool works.
fn watch<'s, T: Send + 's>(scope: &Scope<'s>, work: impl FnOnce(Progress) -> T + Send + 's) -> PyResult<T> {
    let (stop, (sender, receiver)) = (Arc::new(Stop::default()), mpsc::channel());
    let progress = Progress::new(stop.clone());
    scope.spawn(move |_| _ = sender.send(work(progress)));
    loop {
        match receiver.recv_timeout(SIGNAL_INTERVAL) {
            Ok(outcome) => return Ok(outcome),
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work was lost"));
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?;
            }
        }
    }
}

/// None stands for the global pool, whose threads a forked process does not have.
fn pool(threads: Option<usize>) -> PyResult<Option<Arc<ThreadPool>>> {
    static FIRST_PROCESS: LazyLock<u32> = LazyLock::new(std::process::id);
    // Locked only under the interpreter lock, so never at a fork. A parent's pool is kept, since ending it
    // would wait on threads that are gone.
    static FORKED: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let build =
        |threads| ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new).map_err(invalid);
    let process = std::process::id();
    match threads {
        Some(threads @ 1..=1024) => build(threads).map(Some),
        Some(threads) => Err(invalid(format!("threads must be between 1 and 1024, not {threads}"))),
        None if process == *FIRST_PROCESS => Ok(None),
        None => {
            let mut pools = FORKED.lock().map_err(invalid)?;
            if pools.last().is_none_or(|last| last.0 != process) {
                pools.push((process, build(0)?));
            }
            Ok(pools.last().map(|last| last.1.clone()))
        }
    }
}
