//! `judge stress`: hunts for an input that a solution fails on, and shrinks it.

mod inputs;
mod reduce;
mod retrial;
pub mod save;
mod search;
mod shrink;
mod trial;

use std::time::{Duration, Instant};

pub use self::retrial::retrial;

use self::inputs::Inputs;
use self::reduce::Reducer;
use self::search::Search;
use self::trial::Trial;
use crate::error::Error;
use crate::judging::{Session, jury_program};
use crate::model::{Event, Hunt, Problem, Source, Verdict};
use crate::text::{InputError, units};

const DEFAULT_COUNT: u64 = 10_000;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

pub struct StressPlan {
    pub first_seed: u64,
    /// By default, as many as a minute allows, up to a bound.
    pub count: Option<u64>,
    pub jobs: usize,
}

pub fn hunt(
    session: &Session,
    problem: &Problem,
    solution: &Source,
    plan: &StressPlan,
) -> Result<Hunt, Error> {
    let stress = problem.stress.as_ref().ok_or_else(|| {
        let error = InputError::new(
            &problem.folder,
            "this problem has no generator that takes a seed",
        );
        error.help("give one with --generator, or as `run` under `[stress]` in problem.toml")
    })?;
    let inputs = Inputs {
        session,
        stress,
        limits: problem.rules.jury_limits,
    };
    let trial = Trial::new(session, problem, solution)?;
    let mut hunt = Hunt {
        isolation: session.judge.executor.isolation(),
        first_seed: plan.first_seed,
        tried: 0,
        distinct: 0,
        compile_error: build(&trial, inputs)?,
        counterexample: None,
        interrupted: false,
        elapsed: Duration::ZERO,
        notes: Vec::new(),
    };
    if hunt.compile_error.is_none() {
        let _temporary = session.store.temp_files()?;
        let ended = find_and_shrink(&trial, inputs, plan, &mut hunt);
        session.listener.hear(Event::StageFinished);
        match ended {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
    }
    let report = session.report();
    (hunt.interrupted, hunt.elapsed) = (report.interrupted, report.elapsed);
    Ok(hunt)
}

/// Builds every program side by side, and gives the compiler's message if the solution is refused.
fn build(trial: &Trial, inputs: Inputs) -> Result<Option<String>, Error> {
    let mut sources: Vec<&Source> = inputs
        .stress
        .generations
        .iter()
        .map(|by| &*by.generator)
        .collect();
    sources.sort_by_key(|source| &source.path);
    sources.dedup();
    let generators = sources
        .into_iter()
        .map(|source| jury_program(trial.session, source));
    let generators = generators.collect::<Result<Vec<_>, _>>()?;
    let mut programs: Vec<_> = trial.jury().collect();
    programs.extend(generators.iter().map(|program| ("generator", program)));
    programs.push(("solution", &trial.solution));
    let builds = trial
        .session
        .build_all(programs.iter().map(|(_, program)| *program))?;
    let mut builds = programs.iter().zip(builds);
    match builds.find(|(_, build)| build.verdict != Verdict::Accepted) {
        None => Ok(None),
        Some((("solution", _), build)) if build.verdict == Verdict::CompileError => {
            Ok(Some(build.message))
        }
        Some(((role, _), build)) => Err(Error::Judge(format!(
            "the {role} can't be built: {}",
            build.message
        ))),
    }
}

fn find_and_shrink(
    trial: &Trial,
    inputs: Inputs,
    plan: &StressPlan,
    hunt: &mut Hunt,
) -> Result<(), Error> {
    let stage = |name, steps| {
        trial
            .session
            .listener
            .hear(Event::StageStarted { name, steps })
    };
    let count = plan.count.unwrap_or(DEFAULT_COUNT);
    let deadline = plan
        .count
        .is_none()
        .then(|| Instant::now() + DEFAULT_PATIENCE);
    stage("stressing", count as usize);
    let mut search = Search::new(trial, inputs);
    let found = search.run(
        plan.first_seed..plan.first_seed + count,
        plan.jobs,
        deadline,
    );
    (hunt.tried, hunt.distinct) = (search.tried, search.distinct);
    let Some(found) = found? else {
        if hunt.tried < count {
            let patience = units::time(DEFAULT_PATIENCE);
            hunt.notes
                .push(format!("stopped after {patience}; --count asks for more"));
        }
        if hunt.distinct == 1 && hunt.tried > 1 {
            hunt.notes
                .push("every seed made the same input; does the generator use its seed?".into());
        }
        return Ok(());
    };
    stage("shrinking", 1);
    let again = inputs.make(&[inputs.command(found.seed)]);
    if again.is_ok_and(|again| again[0].as_ref().ok() != found.judged.case.input.as_ref()) {
        let note = "the generator makes other input from the same seed, so only the saved file repeats this";
        hunt.notes.push(note.into());
    }
    let mut reducer = Reducer::new(trial, inputs, plan.jobs);
    hunt.counterexample = Some(reducer.counterexample(found)?);
    if !reducer.finished {
        hunt.notes
            .push("shrinking was cut short, so a smaller input may fail too".into());
    }
    if !trial.has_validator() {
        let note = "there is no validator, so shrinking kept the input's shape and signs; \
                    see that it still keeps the statement's rules";
        hunt.notes.push(note.into());
    }
    Ok(())
}
