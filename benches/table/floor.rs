//! The least that any judge must do: start a program on a file, and wait for it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Result;
use crate::measure::timed;

/// No limits, no isolation, no environment, and the output is thrown away.
pub fn spawn_each(program: &Path, inputs: &[PathBuf], jobs: usize) -> Result<f64> {
    side_by_side(inputs, jobs, |input| {
        let mut command = Command::new(program);
        command.env_clear().stdin(File::open(input)?);
        match command.stdout(Stdio::null()).status()?.success() {
            true => Ok(()),
            false => Err(format!("the floor's program failed on {}", input.display()).into()),
        }
    })
}

/// The seconds that `jobs` threads take over all items.
pub fn side_by_side<T: Sync>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result + Sync,
) -> Result<f64> {
    let next = AtomicUsize::new(0);
    let job = || {
        std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).try_for_each(&work)
    };
    timed(|| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(job)).collect();
            let mut threads = threads.into_iter();
            threads.try_for_each(|thread| thread.join().or(Err("a job panicked"))?)
        })
    })
}
