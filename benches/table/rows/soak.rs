//! Whether a busy machine changes verdicts.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Result;
use crate::scene::{REPOSITORY, Scene};
use crate::table::Line;

const ROUNDS: usize = 50;
const BUSY_THREADS: usize = 2;

/// Every language and every verdict. A name starts with the verdict that is due.
const MIX: &str = "\
    c/ac-sum.c c/ac-recursion.c c/wa-difference.c c/re-null.c c/mle-huge.c c/tle-spin.c c/ce-undeclared.c \
    cpp/ac-sum.cpp cpp/ac-garbage.cpp cpp/re-exception.cpp cpp/mle-growth.cpp \
    rust/ac-recursion.rs rust/wa-difference.rs rust/re-panic.rs rust/mle-refused.rs \
    go/ac-sum.go go/ac-garbage.go go/re-panic.go \
    java/ac-sum.java java/ac-recursion.java java/re-exception.java java/mle-huge.java \
    javascript/ac-sum.js javascript/wa-difference.js javascript/re-exception.js \
    pascal/ac-recursion.pas pascal/re-division.pas pascal/mle-global.pas \
    python/ac-sum.py python/wa-difference.py python/re-exception.py python/tle-spin.py \
    pypy/ac-sum.py pypy/re-exception.py";

pub fn soak(scene: &Scene) -> Result<Vec<Line>> {
    scene.write("tests/1.in", "1000000 7\n")?;
    scene.write("tests/1.ans", "1000007\n")?;
    let fixtures = Path::new(REPOSITORY).join("tests/fixtures/languages");
    std::os::unix::fs::symlink(fixtures, scene.path("of"))?;
    let programs: Vec<_> = MIX.split(' ').map(|name| format!("of/{name}")).collect();
    let limits = "--time-limit 1s --memory-limit 256MiB";
    let command = format!("run tests {} {limits} --rerun -j 4", programs.join(" "));
    let round = || {
        let results = scene.judge(&command)?.results;
        if results.len() != programs.len() {
            return Err("some programs were not judged".into());
        }
        let changed = results.iter().filter(|result| {
            let due = format!("/{}-", result.verdict.to_lowercase());
            !result.solution.contains(&due)
        });
        let told = changed.inspect(|r| eprintln!("{}: {}: {}", r.solution, r.verdict, r.message));
        Ok(told.count())
    };
    if round()? > 0 {
        return Err("a verdict is wrong on the quiet machine".into());
    }
    let changed = while_busy(|| (0..ROUNDS).map(|_| round()).sum::<Result<usize>>())?;
    let work = format!(
        "{} programs, {ROUNDS} times at `-j 4`, both cores busy",
        programs.len()
    );
    let figure = format!("{changed} of {} verdicts changed", ROUNDS * programs.len());
    Ok(vec![
        Line::figure(&work, figure).aiming("none", changed == 0),
    ])
}

fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    static DONE: AtomicBool = AtomicBool::new(false);
    DONE.store(false, Ordering::Relaxed);
    for _ in 0..BUSY_THREADS {
        std::thread::spawn(|| {
            while !DONE.load(Ordering::Relaxed) {
                std::hint::spin_loop()
            }
        });
    }
    let outcome = work();
    DONE.store(true, Ordering::Relaxed);
    outcome
}
