//! Long work, away from the interpreter's lock and open to Ctrl-C.
//!
//! No thread outlives its call, unless that is interrupted, so a process may fork at any time.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(40);

/// Tells work that nobody waits for it any more.
#[derive(Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    /// Unwinds, silently, if the work is to stop. That needs nothing of the code in between.
    #[inline]
    pub(crate) fn check(&self) {
        if self.0.load(Ordering::Relaxed) {
            resume_unwind(Box::new(()));
        }
    }
}

/// Runs `work` in a pool of its own, with this many threads or, for 0, one for each core.
pub(crate) fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Stop) -> T + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, receiver)) = (Arc::new(Stop::default()), mpsc::channel());
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
    let pool = builder.build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let seen = stop.clone();
    pool.spawn(move || _ = sender.send(work(&seen)));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("judou failed; please report this"));
                }
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?,
            }
        }
    })
}
