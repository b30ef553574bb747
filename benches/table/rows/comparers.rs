//! The comparers on large outputs.
//!
//! The judge has no command that only compares. So a comparer's time is a difference: a solution
//! is judged, and so is one that prints the same and then fails, whose output is never compared.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{Side, exits_with, warm_in_turns};
use crate::scene::Scene;
use crate::table::{Line, Target};
use crate::{Result, peers, programs};

/// [`programs::NUMBERS`] averages six bytes a whole number.
pub const NUMBERS_IN_50_MB: usize = 8_333_333;

struct Contrast<'a> {
    work: &'a str,
    checker: &'a str,
    /// The inputs of [`programs::NUMBERS`] that make the answer and the output.
    answer: &'a str,
    output: &'a str,
    rival: &'a str,
    /// Given the answer and the output.
    run_rival: &'a dyn Fn(&Path, &Path) -> Result<f64>,
    target: Target,
}

pub fn tokens(scene: &Scene) -> Result<Vec<Line>> {
    let plain = format!("{NUMBERS_IN_50_MB} 0 0\n");
    let tool = |words: &[&str], answer: &Path, output: &Path| {
        let mut command = Command::new(words[0]);
        exits_with(
            0,
            command
                .env("LC_ALL", "C")
                .args(&words[1..])
                .args([answer, output]),
        )
    };
    let equal = Contrast {
        work: "`tokens` on 50 MB, equal bytes",
        checker: "kind = 'tokens'",
        answer: &plain,
        output: &plain,
        rival: "`cmp`",
        run_rival: &|answer, output| tool(&["cmp"], answer, output),
        target: Target::AtMost(2.0),
    };
    let spaced = Contrast {
        work: "`tokens` on 50 MB, a space after each",
        output: &format!("{NUMBERS_IN_50_MB} 0 1\n"),
        rival: "`wc -w`",
        run_rival: &|answer, output| tool(&["wc", "-w"], answer, output),
        target: Target::AtMost(1.0),
        ..equal
    };
    let mut lines = equal.measure(scene, 15)?;
    lines.extend(spaced.measure(scene, 5)?);
    Ok(lines)
}

pub fn float(scene: &Scene) -> Result<Vec<Line>> {
    let validator = peers::default_validator()?;
    let validate = |answer: &Path, output: &Path| {
        let mut command = Command::new(&validator);
        command.args([answer, answer, &scene.path("")]);
        command.args(["float_tolerance", "1e-6"]);
        exits_with(42, command.stdin(File::open(output)?))
    };
    let contrast = Contrast {
        work: "`float` on 3 million numbers",
        checker: "kind = 'float'\nabsolute = 1e-6\nrelative = 1e-6",
        answer: "3000000 9 0\n",
        output: "3000000 7 0\n",
        rival: "problemtools' validator",
        run_rival: &validate,
        target: Target::FasterBy(3.0),
    };
    contrast.measure(scene, 3)
}

/// Makes a problem of one test for `./numbers`, and gives its answer.
pub fn numbers_problem(
    scene: &Scene,
    name: &str,
    checker: &str,
    input: &str,
    answer: &str,
) -> Result<PathBuf> {
    let spec = format!("[limits]\ntime = '20s'\noutput = '512MiB'\n[checker]\n{checker}\n");
    scene.write(format!("{name}/problem.toml"), spec)?;
    scene.write(format!("{name}/tests/1.in"), input)?;
    let path = scene.path(format!("{name}/tests/1.ans"));
    print_numbers(scene, answer, &path)?;
    // So that writing it back doesn't disturb the rounds.
    File::open(&path)?.sync_all()?;
    Ok(path)
}

fn print_numbers(scene: &Scene, input: &str, output: &Path) -> Result<f64> {
    let mut numbers = Command::new(scene.path("numbers"));
    numbers.stdin(File::open(scene.write("numbers.in", input)?)?);
    // A file that is truncated and written again gets flushed on closing; a new one doesn't.
    _ = fs::remove_file(output);
    exits_with(0, numbers.stdout(File::create(output)?))
}

impl Contrast<'_> {
    fn measure(&self, scene: &Scene, rounds: usize) -> Result<Vec<Line>> {
        scene.build_c("numbers", programs::NUMBERS)?;
        scene.build_c(
            "failing",
            &programs::NUMBERS.replace("return 0", "return 1"),
        )?;
        let answer = numbers_problem(scene, "print", self.checker, self.output, self.answer)?;
        let output = scene.path("output");
        print_numbers(scene, self.output, &output)?;

        let judge = |solution: &str| scene.judge(&format!("run ./print ./{solution} --rerun -j 1"));
        // The solution's own time varies by more than the comparer takes.
        let besides_solution = |solution, verdict| {
            let run = judge(solution)?;
            let solution: f64 = run.tests().map(|test| test.wall_ms / 1e3).sum();
            Ok(run.gave(&[(verdict, 1)])? - solution)
        };
        let rival = || (self.run_rival)(&answer, &output);
        let sides: [Side; 5] = [
            &|| besides_solution("numbers", "AC"),
            &|| besides_solution("failing", "RE"),
            &rival,
            &|| judge("numbers")?.accepted(1),
            &|| Ok(print_numbers(scene, self.output, &output)? + rival()?),
        ];
        let [compared, spared, rival, whole, bare] = warm_in_turns(rounds, sides)?;
        let then = format!("the solution, then {}", self.rival);
        Ok(vec![
            Line::ratio(
                self.work,
                &compared.less(&spared),
                (self.rival, &rival),
                self.target,
            ),
            Line::ratio("… the whole command", &whole, (&then, &bare), Target::Cost),
        ])
    }
}
