//! Validators and generators.

use super::bench::Bench;
use super::{Stop, accepted, files, outcome};
use crate::check::protocol::{valid_code, with_words, words};
use crate::model::{Jury, Limits, OUTPUT, Program, TestResult};
use crate::sandbox::Outcome;

const MOST_GENERATED_FILES: usize = 10_000;

pub fn validate(
    bench: &Bench,
    validator: &Jury<Program>,
    limits: &Limits,
) -> Result<TestResult, Stop> {
    let built = bench.build_jury("validator", &validator.program)?;
    let input = bench.open(bench.case.input)?;
    let mut request = built.request(bench.with_patience(outcome::jury_limits(limits)));
    request.command.extend_from_slice(&bench.case.args);
    request.stdin = files::data(&input);
    let mut run = bench.sandbox.run(&request)?;
    let valid = valid_code(validator.protocol);
    // A failed `assert` is how many validators refuse an input.
    let aborted = run.outcome == Outcome::Signalled(libc::SIGABRT);
    if !aborted && bench.exit_code("validator", &mut run, limits)? == valid {
        return Ok(accepted());
    }
    let said = files::last_words(&mut run.stderr, bench.encoding)?
        + &files::first_words(&mut run.stdout, bench.encoding)?;
    let said = words(said.strip_prefix("FAIL ").unwrap_or(&said));
    let ending = outcome::in_words(run.outcome, limits);
    Err(Stop::wrong(match run.outcome {
        Outcome::Exited(0) => with_words(&format!("the validator {ending}, not {valid}"), &said),
        _ if said.is_empty() => format!("the validator {ending}"),
        _ => said,
    }))
}

pub fn generate(bench: &Bench, generator: &Program, limits: &Limits) -> Result<TestResult, Stop> {
    let built = bench.build_jury("generator", generator)?;
    let mut request = built.request(bench.with_patience(outcome::jury_limits(limits)));
    request.command.extend_from_slice(&bench.case.args);
    request.wants_folder = true;
    let mut run = bench.sandbox.run(&request)?;
    let code = bench.exit_code("generator", &mut run, limits)?;
    if code != 0 {
        let what = format!("the generator exited with code {code}");
        let said = files::last_words(&mut run.stderr, bench.encoding)?;
        return Err(Stop::judge_error(with_words(&what, &said)));
    }
    let mut made = vec![(OUTPUT.to_owned(), bench.store.add_reader(&run.stdout)?)];
    if let Some(folder) = &run.folder {
        files::each_file(folder, "", &mut |name, file| {
            if made.len() > MOST_GENERATED_FILES {
                return Err(Stop::judge_error(format!(
                    "the generator wrote more than {MOST_GENERATED_FILES} files"
                )));
            }
            made.push((name, bench.store.add_reader(file)?));
            Ok(())
        })?;
    }
    let mut result = accepted();
    result.detail_mut().files = made;
    Ok(result)
}
