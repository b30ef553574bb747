//! Two-run, CPU-bound and interactive problems, and a check that has nothing to do.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::judge::JUDGE;
use crate::measure::{exits_with, timed, warm_in_turns};
use crate::scene::{REPOSITORY, Scene};
use crate::table::{Line, Target};
use crate::{Result, floor, programs};

pub fn chess960(scene: &Scene) -> Result<Vec<Line>> {
    let repository = Path::new(REPOSITORY);
    let mut rustc = scene.command("rustc");
    rustc.args(
        "--edition=2021 -O -Awarnings -Cstrip=symbols -Ctarget-feature=+crt-static".split(' '),
    );
    rustc.arg(repository.join("solutions/chess960/reference.rs"));
    exits_with(0, rustc.args(["-o", "reference"]))?;
    std::os::unix::fs::symlink(repository.join("problems/chess960"), scene.path("chess960"))?;

    let command = "run ./chess960 ./reference --exhaustive --rerun -j 2";
    let tests = scene
        .judge(&format!("{command} --keep kept"))?
        .tests()
        .count();
    let inputs = kept_inputs(&scene.path("kept"))?;
    if tests < 960 || inputs.len() != 2 * tests {
        return Err(format!("{tests} tests left {} inputs", inputs.len()).into());
    }
    let bare = || floor::spawn_each(&scene.path("reference"), &inputs, 2);
    let [ours, bare] = warm_in_turns(7, [&|| scene.judge(command)?.accepted(tests), &bare])?;
    let work = format!("`chess960 --exhaustive`, {} runs", inputs.len());
    let mut lines = vec![Line::ratio(
        &work,
        &ours,
        ("floor", &bare),
        Target::AtMost(2.5),
    )];
    lines.extend(scene.against_earlier(&work, command, tests)?);
    Ok(lines)
}

fn kept_inputs(kept: &Path) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for entry in walkdir::WalkDir::new(kept).sort_by_file_name() {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().ends_with(b"input") {
            inputs.push(entry.into_path());
        }
    }
    Ok(inputs)
}

pub fn cpu_bound(scene: &Scene) -> Result<Vec<Line>> {
    const TESTS: usize = 20;
    let spin = r#"for (unsigned long i = 0, x = 1; i < 100000000; i++) { x = x * x + i; asm volatile("" : "+r"(x)); }"#;
    scene.build_c("spin", &programs::sum_after(spin))?;
    scene.sums("tests", TESTS, "ans")?;
    let at = |jobs: usize| {
        let run = scene.judge(&format!("run tests ./spin --rerun -j {jobs}"))?;
        run.accepted(TESTS)
    };
    let [two, one] = warm_in_turns(5, [&|| at(2), &|| at(1)])?;
    let work = "20 CPU-bound tests, `-j 2`";
    Ok(vec![Line::ratio(
        work,
        &two,
        ("`-j 1`", &one),
        Target::FasterBy(1.85),
    )])
}

pub fn interactive(scene: &Scene) -> Result<Vec<Line>> {
    let interactor = scene.build_c("interactor", programs::INTERACTOR)?;
    let solution = scene.build_c("successor", programs::SUCCESSOR)?;
    let spec =
        "[limits]\ntime = '10s'\n[interactor]\nsource = '../interactor'\nprotocol = 'testlib'\n";
    scene.write("talk/problem.toml", spec)?;
    let test = scene.write("talk/tests/1.in", "100000\n")?;
    let ours = || {
        scene
            .judge("run ./talk ./successor --rerun -j 1")?
            .accepted(1)
    };
    let bare = || timed(|| on_bare_pipes(&interactor, &test, &solution));
    let [ours, bare] = warm_in_turns(11, [&ours, &bare])?;
    let work = "100,000 interactive exchanges";
    Ok(vec![Line::ratio(
        work,
        &ours,
        ("bare pipes", &bare),
        Target::AtMost(1.2),
    )])
}

fn on_bare_pipes(interactor: &Path, test: &Path, solution: &Path) -> Result {
    let ((hear, say), (listen, reply)) = (io::pipe()?, io::pipe()?);
    let mut solution = Command::new(solution).stdin(hear).stdout(reply).spawn()?;
    let interactor = Command::new(interactor)
        .arg(test)
        .stdin(listen)
        .stdout(say)
        .status();
    match solution.wait()?.success() && interactor?.success() {
        true => Ok(()),
        false => Err("the programs disagree on bare pipes".into()),
    }
}

pub fn from_the_store(scene: &Scene) -> Result<Vec<Line>> {
    let check = |arguments: &str, cached: bool| {
        let mut judge = Command::new(JUDGE);
        judge.current_dir(REPOSITORY);
        let run = scene.judge_by(judge, arguments)?;
        let ran: Vec<_> = run.tests().filter(|test| test.verdict != "SKIP").collect();
        let as_expected = run
            .results
            .iter()
            .all(|result| result.as_expected == Some(true));
        match as_expected && !ran.is_empty() && ran.iter().all(|test| test.cached == cached) {
            true => Ok(run.seconds),
            false => Err(format!("`judge {arguments}` did not go as expected").into()),
        }
    };
    let rerun = || check("check --rerun -j 2", false);
    let [rerun, stored] = warm_in_turns(7, [&rerun, &|| check("check -j 2", true)])?;
    let work = "`judge check` of the bundled problems, from the cache";
    Ok(vec![Line::ratio(
        work,
        &stored,
        ("`--rerun`", &rerun),
        Target::AtMost(0.1),
    )])
}
