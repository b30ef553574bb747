//! Ten times the work: time must grow no faster than the work, and memory must stay small.

use std::cell::Cell;

use super::comparers::{NUMBERS_IN_50_MB, numbers_problem};
use crate::measure::warm_in_turns;
use crate::scene::Scene;
use crate::table::{Line, Target};
use crate::{Result, programs};

const MOST_MEMORY_MIB: f64 = 100.0;

/// `command` and `verdicts` are functions of the size: 1 or 10.
fn tenfold(
    scene: &Scene,
    [small, large]: [&str; 2],
    command: impl Fn(usize) -> String,
    verdicts: impl Fn(usize) -> Vec<(&'static str, usize)>,
) -> Result<Vec<Line>> {
    let at = |size, peak: &Cell<f64>| {
        let (run, account) = scene.judge_accounted(&format!("{} --rerun -j 2", command(size)))?;
        peak.set(peak.get().max(account.memory_mib));
        run.gave(&verdicts(size))
    };
    // Apart, since a compiler's memory would count too.
    scene.judge(&command(10))?;
    let peak = Cell::new(0.0);
    let [ten, one] = warm_in_turns(3, [&|| at(10, &peak), &|| at(1, &Cell::default())])?;
    let memory = Line::figure("… peak memory", format!("{:.0} MiB", peak.get()));
    Ok(vec![
        Line::ratio(large, &ten, (small, &one), Target::AtMost(11.0)),
        memory.aiming(
            format!("< {MOST_MEMORY_MIB} MiB"),
            peak.get() < MOST_MEMORY_MIB,
        ),
    ])
}

pub fn tests(scene: &Scene) -> Result<Vec<Line>> {
    scene.build_c("sum", programs::SUM)?;
    for size in [1, 10] {
        scene.sums(&format!("tests{size}"), 2000 * size, "ans")?;
    }
    let command = |size| format!("run tests{size} ./sum");
    tenfold(scene, ["2,000", "20,000 tiny tests"], command, |size| {
        vec![("AC", 2000 * size)]
    })
}

/// Each has a source of their own, and every fifth is wrong on all tests.
pub fn contestants(scene: &Scene) -> Result<Vec<Line>> {
    const TESTS: usize = 20;
    // Linked dynamically, since a thousand static builds would take long and fill 800 MB.
    let workspace = "[languages.c]\nbuild = 'gcc -s -o {binary} {sources}'\n";
    scene.write("judge.toml", workspace)?;
    scene.write("problems/sum/problem.toml", "")?;
    scene.sums("problems/sum/tests", TESTS, "ans")?;
    for size in [1, 10] {
        for number in 0..100 * size {
            let source = programs::sum_after(&format!("volatile int author = {number};"));
            let source = source.replace("a + b", if number % 5 == 0 { "a - b" } else { "a + b" });
            scene.write(format!("class{size}/Team {number}/sum.c"), source)?;
        }
    }
    let verdicts = |size| vec![("AC", 80 * size * TESTS), ("WA", 20 * size * TESTS)];
    let names = ["100", "1,000 contestants on 20 tests"];
    tenfold(scene, names, |size| format!("grade class{size}"), verdicts)
}

pub fn output(scene: &Scene) -> Result<Vec<Line>> {
    scene.build_c("numbers", programs::NUMBERS)?;
    for size in [1, 10] {
        let input = format!("{} 0 0\n", NUMBERS_IN_50_MB * size);
        numbers_problem(
            scene,
            &format!("print{size}"),
            "kind = 'tokens'",
            &input,
            &input,
        )?;
    }
    let command = |size| format!("run ./print{size} ./numbers");
    tenfold(scene, ["50 MB", "a 500 MB output"], command, |_| {
        vec![("AC", 1)]
    })
}
