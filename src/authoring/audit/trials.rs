//! Treats new inputs as the problem treats its tests: validates them, answers them, and judges programs on them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use crate::checker::{Audit, check_round_trip_input};
use crate::error::Error;
use crate::judging::test_data::{bare_case, reference_answer, validating_task};
use crate::judging::{PreparedProblem, Session, replay};
use crate::model::{
    Answer, Case, Digest, Example, Job, Keyed, Limits, Points, Problem, Program, Record, Rules,
    Task, TestId, TestResult, Verdict,
};
use crate::store::StoreError;
use crate::text::one_line;

/// A timeout counts only at this many times the limit, so that a busy machine accuses nobody.
const TIME_MARGIN: u32 = 2;
const HURRIED_VALIDATION: Duration = Duration::from_secs(1);

/// An input that programs can be judged on: a test, or a valid new one.
#[derive(Clone)]
pub struct Trial {
    /// It has no answer if none is needed, or if the solver failed.
    pub case: Keyed<Case>,
    /// An index into the places that a test can have.
    pub place: usize,
    pub size: u64,
    pub origin: Origin,
    /// What making its answer took.
    pub solving_time: Duration,
}

#[derive(Clone)]
pub enum Origin {
    Test(Arc<str>),
    /// By a command that the problem states for `stress`, so its authors vouch for it.
    Generated(Arc<str>),
    /// Only a validator vouches for it. The text says what it was made from.
    Changed(Arc<str>),
}

/// An input that has not been validated yet.
pub struct Candidate {
    pub input: Digest,
    /// It takes the first of these whose validators accept it.
    pub places: Vec<usize>,
    pub origin: Origin,
}

/// The settings that some tests share, as those of a subtask do.
struct Place {
    last_test: TestId,
    /// With no input or answer.
    blank: Case,
    validations: Vec<Validation>,
}

/// One run of a validator.
struct Validation {
    task: Keyed<Task>,
    hurried_task: Keyed<Task>,
    args: Vec<String>,
}

pub struct Trials {
    pub prepared: Arc<PreparedProblem>,
    /// Outputs are judged against the reference's, and not by a jury program alone.
    pub needs_answers: bool,
    /// That of the last hidden test is first, since its bounds are usually the widest.
    places: Vec<Place>,
    place_of_test: HashMap<usize, usize>,
}

impl Trials {
    pub fn new(
        session: &Session,
        prepared: Arc<PreparedProblem>,
        group: Option<&str>,
    ) -> Result<Self, Error> {
        let problem = &prepared.problem;
        let mut validators = Vec::new();
        for validator in &problem.validators {
            let task = validating_task(session, problem, validator)?;
            validators.push((validator, hurried(&task), task));
        }
        let mut models = Vec::from_iter(prepared.cases());
        let is_hidden = |id: TestId| problem.tests[id].is_hidden();
        if models.iter().any(|(id, _)| is_hidden(*id)) {
            models.retain(|(id, _)| is_hidden(*id));
        }
        if let Some(name) = group {
            let own = own_tests(problem, name);
            models.retain(|(id, _)| own.contains(id));
            if models.is_empty() {
                let name = one_line(name);
                return Err(Error::Usage(format!("no group `{name}` has hidden tests")));
            }
        }
        let (mut places, mut place_of_test, mut known) =
            (Vec::new(), HashMap::new(), HashMap::new());
        for (id, case) in models.into_iter().rev() {
            let mut validations = Vec::new();
            for (validator, hurried_task, task) in &validators {
                let runs = problem.validator_runs(id, validator).into_iter();
                validations.extend(runs.map(|run| Validation {
                    task: task.clone(),
                    hurried_task: hurried_task.clone(),
                    args: run.args,
                }));
            }
            let blank = Case {
                input: None,
                answer: None,
                ..Case::clone(case)
            };
            let settings = Case {
                worth: Points::ZERO,
                ..blank.clone()
            };
            let arguments = Vec::from_iter(validations.iter().map(|one| &one.args));
            let key = Digest::of_value(&(settings, arguments));
            let place = *known.entry(key).or_insert(places.len());
            place_of_test.insert(id.0, place);
            if place == places.len() {
                places.push(Place {
                    last_test: id,
                    blank,
                    validations,
                });
            }
        }
        Ok(Self {
            needs_answers: matches!(
                prepared.rules.unstored_answer(true),
                Some(Answer::FromReference)
            ),
            prepared,
            places,
            place_of_test,
        })
    }

    pub fn has_validator(&self) -> bool {
        !self.prepared.problem.validators.is_empty()
    }

    pub fn validators(&self) -> impl Iterator<Item = &Program> {
        let validations = self
            .places
            .iter()
            .take(1)
            .flat_map(|place| &place.validations);
        validations.map(|one| one.task.programs()[0])
    }

    pub fn all_places(&self) -> Vec<usize> {
        (0..self.places.len()).collect()
    }

    /// The test that this input would be saved beside.
    pub fn neighbour(&self, trial: &Trial) -> TestId {
        self.places[trial.place].last_test
    }

    /// The problem's own tests, the smallest first.
    pub fn tests(&self, session: &Session) -> Result<Vec<Trial>, Error> {
        let mut all = Vec::new();
        for (id, case) in self.prepared.cases() {
            all.push(Trial {
                case: case.clone(),
                place: self.place_of_test.get(&id.0).copied().unwrap_or(0),
                size: size(session, case.input)?,
                origin: Origin::Test(self.prepared.problem.tests[id].name.as_str().into()),
                solving_time: Duration::ZERO,
            });
        }
        all.sort_by_key(|trial| trial.size);
        Ok(all)
    }

    /// Each candidate as a trial with no answer yet, or why it is invalid. A validator's crash is a refusal too.
    pub fn validate(
        &self,
        session: &Session,
        candidates: &[Candidate],
    ) -> Result<Vec<Result<Trial, String>>, Error> {
        let mut outcomes = vec![Err(String::new()); candidates.len()];
        let mut waiting = Vec::new();
        for (index, candidate) in candidates.iter().enumerate() {
            match self.round_trip_fault(session, candidate.input)? {
                Some(why) => outcomes[index] = Err(why),
                None => waiting.push((index, candidate, candidate.places.iter())),
            }
        }
        while !waiting.is_empty() {
            let mut jobs = Vec::new();
            let mut tried = Vec::new();
            for (index, candidate, mut places) in std::mem::take(&mut waiting) {
                if let Some(&place) = places.next() {
                    jobs.extend(self.places[place].validations.iter().map(|one| {
                        let case = bare_case(Some(candidate.input), one.args.clone());
                        match candidate.origin {
                            Origin::Generated(_) => Job::new(&one.task, case),
                            _ => Job::new(&one.hurried_task, case),
                        }
                    }));
                    tried.push((index, candidate, places, place));
                }
            }
            let mut results = session.run_all(None, jobs)?.into_iter();
            for (index, candidate, places, place) in tried {
                let own = results.by_ref().take(self.places[place].validations.len());
                outcomes[index] = match own.filter(|one| one.verdict != Verdict::Accepted).last() {
                    Some(refusal) => {
                        if refusal.verdict != Verdict::JudgeError {
                            waiting.push((index, candidate, places));
                        }
                        Err(refusal.message)
                    }
                    None => Ok(self.trial(session, candidate, place)?),
                };
            }
        }
        Ok(outcomes)
    }

    fn round_trip_fault(&self, session: &Session, input: Digest) -> Result<Option<String>, Error> {
        let Some(trip) = self.prepared.rules.round_trip() else {
            return Ok(None);
        };
        let checked = check_round_trip_input(trip, &session.store.read(input)?);
        Ok(checked.err().map(|why| why.to_string()))
    }

    fn trial(
        &self,
        session: &Session,
        candidate: &Candidate,
        place: usize,
    ) -> Result<Trial, Error> {
        let input = Some(candidate.input);
        Ok(Trial {
            case: Keyed::new(Case {
                input,
                ..self.places[place].blank.clone()
            }),
            place,
            size: size(session, input)?,
            origin: candidate.origin.clone(),
            solving_time: Duration::ZERO,
        })
    }

    /// Gives each trial the answer of `solver`, if answers are needed; or none, where it fails.
    pub fn answer(
        &self,
        session: &Session,
        solver: &Program,
        trials: &mut [Trial],
    ) -> Result<(), Error> {
        if !self.needs_answers {
            return Ok(());
        }
        let task = Keyed::new(Task::Solve {
            solution: solver.clone(),
            rules: self.rules(solver, Duration::MAX),
        });
        let jobs = trials
            .iter()
            .map(|trial| Job::new(&task, trial.case.clone()));
        let results = session.run_all(None, jobs.collect())?;
        let problem = &self.prepared.problem;
        for (trial, result) in trials.iter_mut().zip(results) {
            let answer = match reference_answer(&result) {
                Ok(answer) if problem.compares_bytes(&problem.tests[self.neighbour(trial)]) => {
                    Some(answer)
                }
                Ok(answer) => Some(session.store.cleaned(answer)?),
                Err(_) => None,
            };
            *trial = trial.with_answer(answer);
            trial.solving_time = result.usage().cpu();
        }
        Ok(())
    }

    pub fn lacks_answer(&self, trial: &Trial) -> bool {
        self.needs_answers && trial.case.answer.is_none()
    }

    /// The problem's limits for this program.
    pub fn limits(&self, program: &Program) -> Limits {
        program.limits_from(self.prepared.rules.limits)
    }

    fn rules(&self, program: &Program, most_time: Duration) -> Rules<Program> {
        let mut limits = self.limits(program);
        limits.time = most_time.min(limits.time * TIME_MARGIN);
        Rules {
            limits,
            ..self.prepared.rules.clone()
        }
    }

    /// Judges a program with time to spare. A timeout at `most_time`, if that is less, proves nothing.
    pub fn task(&self, program: &Program, most_time: Duration) -> Keyed<Task> {
        self.recording_task(program, most_time, Record::Failure)
    }

    fn recording_task(
        &self,
        program: &Program,
        most_time: Duration,
        record: Record,
    ) -> Keyed<Task> {
        Keyed::new(Task::Judge {
            solution: program.clone(),
            rules: self.rules(program, most_time),
            record,
        })
    }

    /// Adds the transcript to the result of a failed interaction.
    pub fn add_transcript(
        &self,
        session: &Session,
        program: &Program,
        trial: &Trial,
        result: &mut TestResult,
    ) -> Result<(), Error> {
        if self.prepared.rules.interactor.is_none() || result.verdict == Verdict::TimeLimit {
            return Ok(());
        }
        let task = self.recording_task(program, Duration::MAX, Record::Transcript);
        replay(
            session,
            None,
            vec![Job::new(&task, trial.case.clone())],
            vec![result],
        )
    }

    /// For a round trip whose messages must agree across tests.
    pub fn pair_check(&self) -> Option<Audit> {
        let trip = self.prepared.rules.round_trip()?;
        trip.one_to_one.then(|| Audit::new(trip))
    }
}

impl Trial {
    pub fn with_answer(&self, answer: Option<Digest>) -> Self {
        let case = Keyed::new(Case {
            answer,
            ..Case::clone(&self.case)
        });
        Self {
            case,
            ..self.clone()
        }
    }

    pub fn is_test(&self) -> bool {
        matches!(self.origin, Origin::Test(_))
    }

    pub fn files(&self) -> impl Iterator<Item = Digest> + use<> {
        [self.case.input, self.case.answer].into_iter().flatten()
    }

    pub fn example(&self, session: &Session) -> Result<Example, StoreError> {
        let read = |file: Option<Digest>| file.map(|file| session.store.read(file)).transpose();
        Ok(Example {
            input: read(self.case.input)?.unwrap_or_default(),
            answer: read(self.case.answer)?,
        })
    }
}

impl Origin {
    /// That of an input which is made by changing one of this origin.
    pub fn changed(&self) -> Self {
        Self::Changed(match self {
            Self::Changed(source) => source.clone(),
            _ => self.in_words().into(),
        })
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Test(name) => format!("test {name}"),
            Self::Generated(command) => format!("`{command}`"),
            Self::Changed(source) => format!("a change to {source}"),
        }
    }
}

/// The group's tests that are in the fewest other groups, whose bounds may be narrower.
fn own_tests(problem: &Problem, name: &str) -> BTreeSet<TestId> {
    let groups = problem.scoring.all_groups();
    let mut memberships = BTreeMap::new();
    for test in groups.iter().flat_map(|group| group.tests()) {
        *memberships.entry(test).or_insert(0) += 1;
    }
    let named = groups.iter().filter(|group| group.name == name);
    let tests = Vec::from_iter(named.flat_map(|group| group.tests()));
    let fewest = tests.iter().map(|test| memberships[test]).min();
    BTreeSet::from_iter(
        tests
            .into_iter()
            .filter(|test| Some(memberships[test]) == fewest),
    )
}

/// A validator may loop on a number that a change has made huge, so it gets little time.
fn hurried(task: &Task) -> Keyed<Task> {
    let mut task = task.clone();
    if let Task::Validate { limits, .. } = &mut task {
        limits.time = limits.time.min(HURRIED_VALIDATION);
    }
    Keyed::new(task)
}

fn size(session: &Session, file: Option<Digest>) -> Result<u64, StoreError> {
    let Some(file) = file else {
        return Ok(0);
    };
    let end = session.store.get(file)?.seek(SeekFrom::End(0));
    end.map_err(StoreError::at(session.store.location()))
}
