//! What the format can't hold: some of it is refused, and the rest is named.

use super::context::Export;
use super::subtasks::Subtasks;
use crate::model::{Passes, Problem, Verdict};
use crate::text::{InputError, counted, listed, shown_path};

/// Refuses a problem whose package would give other verdicts throughout.
pub fn refuse_unfit(problem: &Problem) -> Result<(), InputError> {
    let rules = &problem.rules;
    let is_partly_interactive = rules.interactor.is_some()
        && rules.passes
            == Passes::RunTwice {
                second_is_interactive: false,
            };
    let cause = if crate::formats::is_kattis(problem) {
        "this is a Kattis package already"
    } else if is_partly_interactive {
        "only its first run is interactive, and in a Kattis package all passes are or none is"
    } else if rules.pipes.solution_opens {
        "its solutions get named pipes as arguments, and in a Kattis package they have only the standard streams"
    } else if problem.tests.iter().all(|test| test.exhaustive) {
        "it has no tests but exhaustive ones, which are not exported"
    } else {
        return Ok(());
    };
    Err(InputError::new(&problem.address, cause))
}

impl<'a> Export<'a> {
    pub(super) fn name_losses(&mut self, subtasks: &Subtasks<'a>) {
        let (problem, lost) = (self.problem, &mut self.report.lost);
        let io = &problem.rules.io;
        let names = Vec::from_iter(io.input.iter().chain(&io.output).map(String::as_str));
        if !names.is_empty() {
            lost.push(format!(
                "named files ({}): solutions read standard input and write standard output there. \
                 In the problem's own, each quoted name became /dev/stdin or /dev/stdout",
                names.join(", ")
            ));
        }
        if problem
            .rules
            .round_trip()
            .is_some_and(|trip| trip.one_to_one)
        {
            lost.push("the one-to-one check across tests: that a case has one message, and a message one case, is checked only within each test".into());
        }
        let exhaustive = problem.tests.iter().filter(|test| test.exhaustive).count();
        if exhaustive > 0 {
            let is_caught = |solution: &&crate::model::Solution| {
                solution
                    .expected_exhaustively
                    .as_ref()
                    .is_some_and(|expected| expected.label != Verdict::Accepted.code())
            };
            let caught = Vec::from_iter(
                problem
                    .solutions
                    .iter()
                    .filter(is_caught)
                    .map(|solution| &solution.name),
            );
            let which = if caught.is_empty() {
                String::new()
            } else {
                format!(", which stop {}", listed(&caught))
            };
            lost.push(format!(
                "{}{which}: a package runs all its tests on every solution",
                counted(exhaustive, "exhaustive test")
            ));
        }
        if problem.output_only {
            lost.push("handing in outputs: neither Kattis nor DOMjudge takes them, so a solution there is a program that makes them".into());
        }
        let slowed = self
            .session
            .judge
            .languages
            .iter()
            .filter(|language| language.recipe.time_factor != 1.0);
        let slowed = Vec::from_iter(slowed.map(|language| &language.name));
        if !slowed.is_empty() {
            lost.push(format!(
                "the time factor of {}: a package has one time limit",
                listed(&slowed)
            ));
        }
        if !subtasks.is_scoring && subtasks.free_tests(problem).next().is_some() {
            lost.push(
                "the points of a solution that fails only samples: a pass-fail package rejects it"
                    .into(),
            );
        }
        let samples = problem.tests.iter().filter(|test| test.sample);
        let stand_ins = samples
            .filter_map(|test| test.input.stored())
            .flat_map(|input| {
                ["in.statement", "ans.statement"].map(|extension| input.with_extension(extension))
            })
            .filter(|path| path.is_file());
        let stand_ins = Vec::from_iter(stand_ins.map(|path| shown_path(&path).to_string()));
        if !stand_ins.is_empty() {
            lost.push(format!(
                "what is shown in place of a sample ({}): data/sample has the real input and answer, which contestants see",
                listed(&stand_ins)
            ));
        }
    }
}
