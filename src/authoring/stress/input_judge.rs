//! Puts fresh inputs through all that a test goes through: the validators, the reference, the solution.

use crate::checker::{Audit, check_round_trip_input};
use crate::error::Error;
use crate::judging::test_data::{
    bare_case, reference_answer, solving_task, stored_case, validating_task,
};
use crate::judging::{ResultTest, Session, jury_rules, replay, solution_snapshot};
use crate::model::{
    Answer, Case, Digest, Example, Input, Job, Keyed, Problem, Program, Record, Rules, Source,
    Task, Test, TestResult, Verdict,
};
use crate::text::InputError;

/// Judges the solution under stress on inputs that are no tests of the problem.
#[derive(Clone)]
pub struct InputJudge<'a> {
    pub session: &'a Session,
    pub solution: Program,
    pub rules: Rules<Program>,
    solve: Option<Keyed<Task>>,
    validators: Vec<Validation>,
    /// The settings that each input gets.
    blank: Case,
    compares_bytes: bool,
}

#[derive(Clone)]
struct Validation {
    task: Keyed<Task>,
    args: Vec<String>,
    caveat: String,
}

/// An input that the solution ran on.
#[derive(Clone)]
pub struct Judged {
    pub case: Keyed<Case>,
    pub result: TestResult,
}

/// Why an input can't be a test.
pub enum Unfit {
    Invalid(String),
    JuryFailed(String),
}

impl<'a> InputJudge<'a> {
    pub fn new(session: &'a Session, problem: &Problem, solution: &Source) -> Result<Self, Error> {
        let solution = solution_snapshot(session, problem, solution)?.program;
        let mut rules = jury_rules(session, problem)?;
        let solve = match rules.unstored_answer(problem.reference.is_some()) {
            Some(Answer::FromReference) => solving_task(session, problem, &rules)?,
            Some(_) => None,
            None => {
                let cause = "there is no reference solution to compare with";
                let help = "name one with --reference, or in problem.toml";
                return Err(InputError::new(&problem.folder, cause).help(help).into());
            }
        };
        session.options.override_limits(&mut rules.limits);
        rules.limits = solution.limits_from(rules.limits);
        let mut test = Test::new("", Input::Text(String::new()), Answer::NotNeeded);
        if let Some(model) = problem.last_hidden_test() {
            (test.settings, test.points) = (model.settings.clone(), model.points);
        }
        let mut validators = Vec::new();
        for validator in &problem.validators {
            let task = validating_task(session, problem, validator)?;
            let run = problem.new_test_run(validator);
            validators.push(Validation {
                task,
                caveat: run.caveat(),
                args: run.args,
            });
        }
        Ok(Self {
            validators,
            blank: stored_case(session, problem, &test)?,
            compares_bytes: problem.compares_bytes(&test),
            session,
            solution,
            rules,
            solve,
        })
    }

    /// The same, with its jobs in another session.
    pub fn within<'b>(&self, session: &'b Session) -> InputJudge<'b>
    where
        'a: 'b,
    {
        let mut moved: InputJudge<'b> = self.clone();
        moved.session = session;
        moved
    }

    /// Every program that it runs but the solution, each with its role.
    pub fn jury(&self) -> impl Iterator<Item = (&'static str, &Program)> {
        let reference = self.solve.iter().map(|task| ("reference solution", task));
        let validators = self.validators.iter().map(|one| ("validator", &one.task));
        let tasks = reference.chain(validators);
        tasks
            .map(|(role, task)| (role, task.programs()[0]))
            .chain(self.rules.jury())
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// For a problem whose messages must agree across tests.
    pub fn audit(&self) -> Option<Audit> {
        let trip = self.rules.round_trip()?;
        trip.one_to_one.then(|| Audit::new(trip))
    }

    /// One outcome an input, in order, up to the first whose result `is_enough`.
    pub fn run(
        &self,
        inputs: &[Digest],
        is_enough: &ResultTest,
    ) -> Result<Vec<Result<Judged, Unfit>>, Error> {
        let cases = inputs.iter().map(|input| self.case(*input));
        let mut cases = cases.collect::<Result<Vec<_>, _>>()?;
        self.validate(&mut cases)?;
        self.answer(&mut cases)?;
        let jobs = jobs(&self.task(Record::Failure), &cases, Case::clone);
        let cases_run = Vec::from_iter(jobs.iter().map(|job| job.case.clone()));
        let results = self.session.run_until(None, jobs, is_enough.clone())?;
        let mut judged =
            std::iter::zip(cases_run, results).map(|(case, result)| Judged { case, result });
        let outcome = |case: Result<Case, Unfit>| match case {
            Ok(_) => judged.next().map(Ok),
            Err(unfit) => Some(Err(unfit)),
        };
        Ok(cases.into_iter().map_while(outcome).collect())
    }

    fn task(&self, record: Record) -> Keyed<Task> {
        let (solution, rules) = (self.solution.clone(), self.rules.clone());
        Keyed::new(Task::Judge {
            solution,
            rules,
            record,
        })
    }

    fn case(&self, input: Digest) -> Result<Result<Case, Unfit>, Error> {
        if let Some(trip) = self.rules.round_trip()
            && let Err(why) = check_round_trip_input(trip, &self.session.store.read(input)?)
        {
            return Ok(Err(Unfit::Invalid(why.to_string())));
        }
        Ok(Ok(Case {
            input: Some(input),
            ..self.blank.clone()
        }))
    }

    fn validate(&self, cases: &mut [Result<Case, Unfit>]) -> Result<(), Error> {
        for Validation { task, args, caveat } in &self.validators {
            let bare = |case: &Case| bare_case(case.input, args.clone());
            let results = self.session.run_all(None, jobs(task, cases, bare))?;
            for (case, result) in cases.iter_mut().filter(|case| case.is_ok()).zip(results) {
                *case = Err(match result.verdict {
                    Verdict::Accepted => continue,
                    Verdict::WrongAnswer => Unfit::Invalid(result.message + caveat),
                    _ => Unfit::JuryFailed(result.message),
                });
            }
        }
        Ok(())
    }

    fn answer(&self, cases: &mut [Result<Case, Unfit>]) -> Result<(), Error> {
        let Some(task) = &self.solve else {
            return Ok(());
        };
        let results = self.session.run_all(None, jobs(task, cases, Case::clone))?;
        for (slot, result) in cases.iter_mut().filter(|case| case.is_ok()).zip(results) {
            match (slot.as_mut(), reference_answer(&result)) {
                (Ok(case), Ok(answer)) if self.compares_bytes => case.answer = Some(answer),
                (Ok(case), Ok(answer)) => case.answer = Some(self.session.store.cleaned(answer)?),
                (_, Err(why)) => *slot = Err(Unfit::JuryFailed(why)),
                (Err(_), _) => {}
            }
        }
        Ok(())
    }

    /// The result to show, with a transcript if it is that of an interaction.
    pub fn explained(&self, judged: &Judged) -> TestResult {
        let mut result = judged.result.clone();
        if self.rules.interactor.is_some() {
            let job = Job::new(&self.task(Record::Transcript), judged.case.clone());
            // The result is worth showing without one too.
            _ = replay(self.session, None, vec![job], vec![&mut result]);
        }
        result
    }

    pub fn example(&self, judged: &Judged) -> Result<Example, Error> {
        let read =
            |file: Option<Digest>| file.map(|file| self.session.store.read(file)).transpose();
        Ok(Example {
            input: read(judged.case.input)?.unwrap_or_default(),
            answer: read(judged.case.answer)?,
        })
    }
}

fn jobs(
    task: &Keyed<Task>,
    cases: &[Result<Case, Unfit>],
    case_for: impl Fn(&Case) -> Case,
) -> Vec<Job> {
    let job = |case| Job::new(task, case_for(case));
    cases.iter().flatten().map(job).collect()
}
