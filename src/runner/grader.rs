//! A Kattis grader: it reads the results of a group's members, and prints the group's.

use super::context::JobContext;
use super::ending::Stop;
use super::{files, outcome};
use crate::checker::protocol::with_words;
use crate::model::{Award, Limits, Points, Program, TestResult, Verdict};

pub fn grade(context: &JobContext, grader: &Program, limits: &Limits) -> Result<TestResult, Stop> {
    let built = context.build_jury("grader", grader)?;
    let members = context.open(context.case.input)?;
    let mut request = built.request(context.with_patience(outcome::jury_limits(limits)));
    request.command.extend_from_slice(&context.case.args);
    request.stdin = files::data(&members);
    let mut run = context.run(request)?;
    let code = context.exit_code("grader", &mut run, limits)?;
    let printed = files::first_words(&mut run.stdout, context.encoding)?;
    let said = files::last_words(&mut run.stderr, context.encoding)?;
    let fault = match (code, verdict_and_score(&printed)) {
        (0, Some((Verdict::JudgeError, _))) => with_words("the grader reported a failure", &said),
        (0, Some((verdict, score))) => {
            let mut result = TestResult::new(verdict, "");
            result.detail_mut().award = Some(Award::Points(score));
            return Ok(result);
        }
        (0, None) => with_words(
            "the grader did not print a verdict and a score, such as `AC 12.5`",
            &printed,
        ),
        _ => with_words(&format!("the grader exited with code {code}"), &said),
    };
    Err(Stop::judge_error(fault))
}

fn verdict_and_score(printed: &str) -> Option<(Verdict, Points)> {
    let [code, score] = *Vec::from_iter(printed.split_whitespace()) else {
        return None;
    };
    let verdict = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "RTE" => Verdict::RuntimeError,
        "TLE" => Verdict::TimeLimit,
        // The format lacks these, but problemtools takes them.
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        "JE" => Verdict::JudgeError,
        _ => return None,
    };
    Some((verdict, Points::from_f64(score.parse().ok()?)?))
}
