//! Plays a failed test again where the failure may not count: for garbage, or for a beginner's habits.
//!
//! The first play is always of the solution as it is, so a test that it passes is never played otherwise.

use super::context::JobContext;
use super::failure::JobFailure;
use super::habits;
use super::passes::{self, Purpose, REJECTIONS};
use super::solution::Variant;
use crate::model::{Habit, Leniency, Program, Rules, TestResult, Verdict};

pub fn run(
    context: &JobContext,
    solution: &Program,
    rules: &Rules<Program>,
    purpose: Purpose,
) -> Result<TestResult, JobFailure> {
    let (built, mut accepted) = context.builder.build_solution(solution)?;
    let usual = Variant {
        built,
        thrifty: false,
        forgives: Vec::new(),
    };
    let play = |variant: &Variant| play(context, solution, variant, rules, purpose);
    let mut result = play(&usual)?;
    if solution.leniency != Leniency::Never
        && purpose != Purpose::Solve
        && (result.verdict == Verdict::RuntimeError || REJECTIONS.contains(&result.verdict))
        && let Some((lenient, mut habits)) =
            lenient_variant(context, solution, rules, &usual, &accepted, &result)?
    {
        let second = play(&lenient)?;
        habits.extend(second.habits());
        habits.sort();
        habits.dedup();
        let is_right = second.verdict == Verdict::Accepted;
        match solution.leniency {
            _ if habits.is_empty() => {}
            // A rejected output tells a pupil more than the habit's own failure does.
            Leniency::Accept if is_right || REJECTIONS.contains(&second.verdict) => {
                accepted.extend(habits);
                result = second;
            }
            Leniency::Hint if is_right => result.message += &format!("; {}", Habit::hint(&habits)),
            _ => {}
        }
    }
    if !accepted.is_empty() {
        result.detail_mut().habits = accepted;
    }
    Ok(result)
}

/// The solution with its suspected habits made up for, and those of them that are certain before it runs.
fn lenient_variant(
    context: &JobContext,
    solution: &Program,
    rules: &Rules<Program>,
    usual: &Variant,
    accepted: &[Habit],
    failure: &TestResult,
) -> Result<Option<(Variant, Vec<Habit>)>, JobFailure> {
    let (mut variant, mut certain) = (usual.clone(), Vec::new());
    let has_crashed = failure.verdict == Verdict::RuntimeError;
    if accepted.is_empty()
        && let Some(adapted) = context.builder.build_as_on_windows(solution, has_crashed)?
    {
        (variant.built, certain) = adapted;
    }
    variant.forgives = habits::suspected(context.store, solution, &rules.io, failure)?;
    certain.extend(
        variant
            .forgives
            .iter()
            .filter(|habit| **habit == Habit::FilesBesideScript),
    );
    let differs = !(certain.is_empty() && variant.forgives.is_empty());
    Ok(differs.then_some((variant, certain)))
}

/// Garbage is not the solution's memory, so a run that went over the limit is played again with
/// its runtime set to collect early. That is slower, and a failure there leaves the first result standing.
fn play(
    context: &JobContext,
    solution: &Program,
    variant: &Variant,
    rules: &Rules<Program>,
    purpose: Purpose,
) -> Result<TestResult, JobFailure> {
    context.rely_on(&variant.built);
    let usual = passes::run(context, variant, rules, purpose)?;
    if usual.verdict != Verdict::MemoryLimit || !solution.recipe.runtime.can_be_thrifty() {
        return Ok(usual);
    }
    let thrifty = Variant {
        thrifty: true,
        ..variant.clone()
    };
    let thrifty = passes::run(context, &thrifty, rules, purpose)?;
    Ok(match thrifty.verdict {
        Verdict::MemoryLimit | Verdict::TimeLimit | Verdict::RuntimeError => usual,
        _ => thrifty,
    })
}
