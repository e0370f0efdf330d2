//! Running a job without the interpreter lock, while answering Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tangentry_io::{Progress, memory};

use crate::errors::raised;

/// How many threads a job may use; `None` is one for each core.
pub type Threads = Option<usize>;

tangentry_io::options! {
    /// How a job runs.
    pub struct ThreadOptions {
        /// Threads to use.
        #[option(within(1, 1024), by_default("one for each core"))]
        threads: Threads,
    }
}

/// How long Ctrl-C may go unnoticed.
const POLL: Duration = Duration::from_millis(50);

/// Threads for one call at a time. In a shared pool a short call could steal a long one's work and wait for its end.
struct Pool {
    threads: ThreadPool,
    size: Threads,
    /// A forked child inherits a pool but none of its threads.
    process: u32,
}

impl Pool {
    /// It is locked only under the interpreter lock, and so never across a fork.
    fn idle(_: Python) -> MutexGuard<'static, Vec<Self>> {
        static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
        IDLE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(py: Python, size: Threads) -> PyResult<Self> {
        let mut idle = Self::idle(py);
        let process = std::process::id();
        let fits = |pool: &Self| pool.size == size && pool.process == process;
        if let Some(index) = idle.iter().rposition(fits) {
            return Ok(idle.remove(index));
        }
        let threads = ThreadPoolBuilder::new()
            .num_threads(memory::affordable_threads(size).unwrap_or(0))
            .build();
        Ok(Self {
            threads: threads.map_err(|error| PyRuntimeError::new_err(error.to_string()))?,
            size,
            process,
        })
    }
}

/// Runs `job` on other threads. If a signal's handler raises, the job is cancelled, and the exception follows once
/// it has stopped.
pub fn detached<T: Send>(
    py: Python,
    threads: Threads,
    job: impl FnOnce(&Progress) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let progress = &Progress::default();
    let (running, mut finished) = mpsc::channel::<()>();
    let mut outcome = None;
    let mut signals = Ok(());
    pool.threads.in_place_scope(|scope| {
        scope.spawn(|_| {
            let _running = running;
            outcome = Some(catch_unwind(AssertUnwindSafe(|| job(progress))));
        });
        let wait = |finished: &mut mpsc::Receiver<()>| py.detach(move || finished.recv_timeout(POLL));
        while wait(&mut finished) == Err(RecvTimeoutError::Timeout) {
            if signals.is_ok() {
                signals = py.check_signals().inspect_err(|_| progress.cancel());
            }
        }
    });
    Pool::idle(py).push(pool);
    signals?;
    // PyO3's own exception for a panic is no `Exception`, and would end a whole batch.
    let result = outcome.and_then(Result::ok);
    result
        .ok_or_else(|| PyRuntimeError::new_err("Tangentry panicked; standard error says where"))?
        .map_err(raised)
}
