//! Validators and generators.

use super::context::JobContext;
use super::ending::{Stop, accepted};
use super::{files, outcome};
use crate::checker::protocol::{valid_code, with_words, words};
use crate::model::{Jury, Limits, OUTPUT, Program, TestResult};
use crate::sandbox::Outcome;

const MOST_GENERATED_FILES: usize = 10_000;

pub fn validate(
    context: &JobContext,
    validator: &Jury<Program>,
    limits: &Limits,
) -> Result<TestResult, Stop> {
    let built = context.build_jury("validator", &validator.program)?;
    let input = context.open(context.case.input)?;
    let mut request = built.request(context.with_patience(outcome::jury_limits(limits)));
    request.command.extend_from_slice(&context.case.args);
    request.stdin = files::data(&input);
    let mut run = context.run(request)?;
    let valid = valid_code(validator.protocol);
    // A failed `assert` is how many validators refuse an input.
    let aborted = run.outcome == Outcome::Signalled(libc::SIGABRT);
    if !aborted && context.exit_code("validator", &mut run, limits)? == valid {
        return Ok(accepted());
    }
    let said = files::last_words(&mut run.stderr, context.encoding)?
        + &files::first_words(&mut run.stdout, context.encoding)?;
    let said = words(said.strip_prefix("FAIL ").unwrap_or(&said));
    let ending = outcome::in_words(run.outcome, limits);
    Err(Stop::wrong(match run.outcome {
        Outcome::Exited(0) => with_words(&format!("the validator {ending}, not {valid}"), &said),
        _ if said.is_empty() => format!("the validator {ending}"),
        _ => said,
    }))
}

pub fn generate(
    context: &JobContext,
    generator: &Program,
    limits: &Limits,
) -> Result<TestResult, Stop> {
    let built = context.build_jury("generator", generator)?;
    let mut request = built.request(context.with_patience(outcome::jury_limits(limits)));
    request.command.extend_from_slice(&context.case.args);
    request.wants_folder = true;
    let mut run = context.run(request)?;
    let code = context.exit_code("generator", &mut run, limits)?;
    if code != 0 {
        let what = format!("the generator exited with code {code}");
        let said = files::last_words(&mut run.stderr, context.encoding)?;
        return Err(Stop::judge_error(with_words(&what, &said)));
    }
    let mut made = vec![(OUTPUT.to_owned(), context.store.add_reader(&run.stdout)?)];
    if let Some(folder) = &run.folder {
        files::each_file(folder, "", &mut |name, file| {
            if made.len() > MOST_GENERATED_FILES {
                return Err(Stop::judge_error(format!(
                    "the generator wrote more than {MOST_GENERATED_FILES} files"
                )));
            }
            made.push((name, context.store.add_reader(file)?));
            Ok(())
        })?;
    }
    let mut result = accepted();
    result.detail_mut().files = made;
    Ok(result)
}
