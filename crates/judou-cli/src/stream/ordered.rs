//! Works on batches on many threads, and writes the results in the input's order.
//!
//! Every thread reads, works and writes in turn, so no thread only waits and no queue can grow.

use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::input::Input;
use super::json::Seams;
use super::{Batch, Job};
use crate::commands::suggest_encoding;

struct Reading<'a> {
    /// `None` once the input has ended or failed.
    input: Option<Input<'a>>,
    next_ticket: u64,
}

struct Writing<'a> {
    output: &'a mut (dyn Write + Send),
    /// Only JSON has any.
    seams: Option<Seams>,
    turn: u64,
    outcome: Result<()>,
}

/// Stops at the first error, having written all that came before it.
pub fn run(
    job: &impl Job,
    input: Input<'_>,
    output: &mut (dyn Write + Send),
    threads: usize,
    seams: Option<Seams>,
) -> Result<()> {
    let reading = Mutex::new(Reading { input: Some(input), next_ticket: 0 });
    let writing = Mutex::new(Writing { output, seams, turn: 0, outcome: Ok(()) });
    let turn_passed = Condvar::new();
    let work = || {
        let (mut batch, mut rendered) = (Batch::default(), Vec::new());
        while let Some((ticket, read)) = take(job, &reading, &mut batch) {
            rendered.clear();
            let done = read.and_then(|()| render(job, &batch, &mut rendered));
            let mut writing = turn_passed
                .wait_while(lock(&writing), |writing| writing.turn != ticket)
                .unwrap_or_else(PoisonError::into_inner);
            if writing.outcome.is_ok() {
                writing.outcome = done.and_then(|()| {
                    let seam = writing
                        .seams
                        .as_mut()
                        .map_or(&[][..], |seams| seams.before(&batch, &rendered));
                    super::write(writing.output, seam)
                        .and_then(|()| super::write(writing.output, &rendered))
                });
            }
            writing.turn += 1;
            turn_passed.notify_all();
            if writing.outcome.is_err() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(work);
        }
        work();
    });
    writing.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// Reads the next batch, and returns its place in the order.
fn take(
    job: &impl Job,
    reading: &Mutex<Reading<'_>>,
    batch: &mut Batch,
) -> Option<(u64, Result<()>)> {
    let mut reading = lock(reading);
    let mut input = reading.input.take()?;
    let read = match input.next(job, batch) {
        Ok(false) => return None,
        Ok(true) => {
            reading.input = Some(input);
            Ok(())
        }
        Err(error) => Err(suggest_encoding("--encoding")(error)),
    };
    reading.next_ticket += 1;
    Some((reading.next_ticket - 1, read))
}

/// A thread that died holding a ticket would leave the others waiting for ever.
fn render(job: &impl Job, batch: &Batch, rendered: &mut Vec<u8>) -> Result<()> {
    let work = std::panic::AssertUnwindSafe(|| job.render(batch, rendered));
    std::panic::catch_unwind(work).ok().context("internal error: please report it, with the input")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
