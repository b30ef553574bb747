//! From problems as loaded to problems ready to judge: files hashed, tests made, limits settled.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use super::materials::Draft;
use super::{Engine, Error};
use crate::model::{
    Case, Digest, Finding, Input, Judgement, Problem, Program, Rules, Severity, Task,
};
use crate::score::resumption_points;

/// A problem, and what to call it in a command.
pub struct Named {
    pub address: String,
    pub problem: Problem,
}

#[derive(Clone)]
pub struct Prepared {
    pub address: String,
    /// With the limits that apply.
    pub problem: Arc<Problem>,
    pub rules: Rules<Program>,
    /// In test order.
    pub tests: Vec<Chosen>,
    pub findings: Vec<Finding>,
    /// The task that runs the problem's grader.
    pub(super) grader: Option<Arc<Task>>,
    /// See [`resumption_points`].
    pub(super) resume: Vec<usize>,
    /// Judgements of the problem's own solutions that inferring the time limit has already made.
    pub(super) measured: Vec<Judgement>,
}

#[derive(Clone)]
pub struct Chosen {
    /// An index into the problem's tests.
    pub index: usize,
    /// Or why it could not be made.
    pub case: Result<Arc<Case>, String>,
    /// The position of an earlier test that is a link to the same file, and whose run serves for both.
    pub twin_of: Option<usize>,
}

impl Engine {
    /// Prepares the selected tests of all the problems, side by side.
    pub fn prepare(&self, problems: Vec<Named>) -> Result<Vec<Prepared>, Error> {
        let selection = &self.options.selection;
        selection.require_some(problems.iter().map(|named| &named.problem))?;
        let infers = |problem: &Problem| {
            problem.time_inference.is_some() && self.options.time_limit.is_none()
        };
        let mut drafts = Vec::new();
        for Named { problem, .. } in &problems {
            let mut tests = selection.of(problem);
            // An inferred limit must not depend on the selection.
            if infers(problem) && !tests.is_empty() {
                tests = (0..problem.tests.len()).collect();
            }
            drafts.push(Draft::new(self, problem, tests)?);
        }
        self.complete(&mut drafts)?;
        let parts: Vec<_> = drafts.into_iter().map(Draft::finish).collect();

        let mut all = Vec::new();
        for (
            Named {
                address,
                mut problem,
            },
            (mut rules, tests),
        ) in problems.into_iter().zip(parts)
        {
            if !infers(&problem) {
                problem.time_inference = None;
            }
            problem.states_no_time_limit &= self.options.time_limit.is_none();
            self.options.override_limits(&mut problem.rules.limits);
            rules.limits = problem.rules.limits;
            problem.warnings.extend(self.binary_test(&problem, &tests));
            let warning = |text| Finding::new(&problem, Severity::Warning, text);
            let mut prepared = Prepared {
                address,
                rules,
                tests,
                findings: problem.warnings.iter().map(warning).collect(),
                grader: self.grading_task(&problem)?,
                resume: resumption_points(&problem),
                measured: Vec::new(),
                problem: Arc::new(problem),
            };
            prepared.find_twins();
            all.push(prepared);
        }
        self.infer_time_limits(&mut all)?;
        Ok(all)
    }

    fn grading_task(&self, problem: &Problem) -> Result<Option<Arc<Task>>, Error> {
        let Some(source) = &problem.grader else {
            return Ok(None);
        };
        Ok(Some(Arc::new(Task::Grade {
            grader: self.program(source)?,
            limits: problem.rules.jury_limits,
        })))
    }
}

impl Prepared {
    /// The one among these that is of its reference solution.
    pub(super) fn reference_judgement<'a>(&self, all: &'a [Judgement]) -> Option<&'a Judgement> {
        let name = &self.problem.reference()?.name;
        (all.iter()).find(|j| Arc::ptr_eq(&j.problem, &self.problem) && j.solution == *name)
    }

    /// Keeps only these tests, given in order.
    pub(super) fn narrow(&mut self, indices: &[usize]) {
        self.tests
            .retain(|chosen| indices.binary_search(&chosen.index).is_ok());
        self.find_twins();
    }

    /// Packages put a test in several groups by linking to it.
    fn find_twins(&mut self) {
        let mut inputs = HashMap::<_, usize>::new();
        for case in self.tests.iter().flat_map(|chosen| &chosen.case) {
            *inputs.entry(case.input).or_default() += 1;
        }
        let mut first_of = HashMap::new();
        for (position, chosen) in self.tests.iter_mut().enumerate() {
            chosen.twin_of = None;
            if let (Ok(case), Input::File(path)) =
                (&chosen.case, &self.problem.tests[chosen.index].input)
                && inputs[&case.input] > 1
                && let Ok(file) = path.metadata()
            {
                let identity = (file.dev(), file.ino(), Digest::of_value(case));
                let first = *first_of.entry(identity).or_insert(position);
                chosen.twin_of = (first != position).then_some(first);
            }
        }
    }

    /// The tests that could be made, each file once, with their indices in the problem.
    pub fn cases(&self) -> impl Iterator<Item = (usize, &Arc<Case>)> + Clone {
        let originals = self.tests.iter().filter(|chosen| chosen.twin_of.is_none());
        originals.filter_map(|chosen| Some((chosen.index, chosen.case.as_ref().ok()?)))
    }
}
