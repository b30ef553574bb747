//! `judge stress`.

use std::path::PathBuf;
use std::slice;

use clap::Args;

use super::exit::Exit;
use super::flags::{LimitFlags, MachineFlags, ReadingFlags, flag_words};
use super::output::{FileFlags, print};
use super::session;
use crate::authoring::stress::{LARGEST_SEED, StressPlan, as_report, hunt, overrides, save};
use crate::catalog::{Catalog, jury_source, solution_source};
use crate::error::Error;
use crate::exec::Caching;
use crate::judging::Options;
use crate::model::{Counterexample, Problem, StressOutcome};
use crate::report::{json, terminal};
use crate::text::shell_line;

const EXAMPLES: &str = "\
Examples:
  judge stress chess-position my.cpp
  judge stress chess960 my.cpp --count 500 --seed 7 --json
  judge stress my.cpp --generator 'gen.py {seed} {size}' --reference brute.py
  judge stress my.cpp --generator gen.py --reference brute.py --validator valid.py --checker check.cpp";

const USAGE: &str = "judge stress [OPTIONS] PROBLEM SOLUTION
       judge stress [OPTIONS] SOLUTION --generator COMMAND --reference SOLUTION";

const MOST_INPUTS: u64 = 1_000_000_000;

/// Hunt for an input that a solution fails on, shrink it, and save it
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub struct StressTest {
    /// A problem and a solution, as for `judge run`; or a solution alone
    #[arg(value_name = "PROBLEM SOLUTION", required = true, num_args = 1..=2)]
    operands: Vec<String>,
    /// Inputs to try [default: 10000, or as many as a minute allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_INPUTS))]
    count: Option<u64>,
    /// The first input's seed; the next ones follow it [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=LARGEST_SEED))]
    seed: Option<u64>,
    /// A generator's source and its arguments, with {seed} and {size}; the seed comes last if it has no place
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// The solution that gives the answers, in place of the problem's
    #[arg(long, value_name = "SOLUTION")]
    reference: Option<String>,
    /// A program that reads an input on stdin and exits with 0 if it is valid, in place of the problem's
    #[arg(long, value_name = "SOURCE")]
    validator: Option<String>,
    /// A checker that is called as testlib's are, with INPUT OUTPUT ANSWER, in place of the problem's
    #[arg(long, value_name = "SOURCE")]
    checker: Option<String>,
    /// Where to save the counterexample [default: counterexamples]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Save it among the problem's tests instead
    #[arg(long, conflicts_with = "out")]
    add: bool,
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    json: bool,
    /// Taken so that one set of flags fits every judging command; this one stores no result anyway
    #[arg(long = "rerun", hide = true)]
    _rerun: bool,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl StressTest {
    pub fn execute(self) -> Result<Exit, Error> {
        let (solution, address) = self.operands.split_last().expect("clap requires one");
        let catalog = Catalog::open(address, self.reading.stated())?;
        let problem = &self.problem(&catalog, address.first())?;
        let source = solution_source(problem, solution)?;
        let generations = problem.stress.iter().flat_map(|stress| &stress.generations);
        let sources = generations.map(|by| &*by.generator);
        let sources = sources.chain(problem.reference().map(|reference| &reference.source));
        let mut private = Vec::from_iter(sources.chain([&source]).map(|own| own.path.clone()));
        private.extend(
            self.validator
                .iter()
                .chain(&self.checker)
                .map(PathBuf::from),
        );
        private.retain(|path| !path.starts_with(&problem.folder) || address.is_empty());
        let options = Options {
            caching: Caching::Off,
            ..self.files.over(self.limits.options(&self.machine))
        };
        let problems = &slice::from_ref(problem)[..address.len()];
        let session = session::start(&catalog, &self.machine, options, problems, &private)?;
        let warnings = session::warnings(&catalog, problems, self.json);
        let plan = StressPlan {
            first_seed: self.seed,
            count: self.count,
            jobs: self.machine.jobs(),
        };
        let mut hunt = hunt(&session, problem, &source, &plan)?;
        let mut saved = Ok(());
        if let Some(found) = &mut hunt.counterexample {
            found.repeat = self.repeat_command(found, &session.options.repeat_flags);
            saved = self.save(&catalog, problem, found);
        }
        print(|out| match self.json {
            true => json::write_document(&json::Stress::of(&hunt, &warnings), out),
            false => terminal::hunt(&hunt, solution, out),
        })?;
        // What was found is printed even if it can't be saved.
        saved?;
        if self.files.are_wanted() && !hunt.interrupted {
            let report = as_report(&session, problem, (solution.clone(), source), &hunt)?;
            self.files.write(&report)?;
        }
        Ok(exit(&hunt))
    }

    /// The problem with what the flags replace, or one that they make up.
    fn problem(&self, catalog: &Catalog, address: Option<&String>) -> Result<Problem, Error> {
        let mut problem = match address {
            Some(address) => catalog.problem(address)?,
            None if self.generator.is_some()
                && (self.reference.is_some() || self.checker.is_some())
                && !self.add =>
            {
                let mut problem = Problem::default();
                (problem.id, problem.rules.limits) = ("stress".into(), catalog.workspace.limits);
                problem
            }
            None => {
                let usage = "name a problem and a solution; a solution alone needs \
                             --generator, and --reference or --checker, and has no tests to --add to";
                return Err(Error::Usage(usage.into()));
            }
        };
        if self.add {
            catalog.require_editable(&problem)?;
        }
        if let Some(name) = &self.reference {
            let source = solution_source(&problem, name)?;
            overrides::use_reference(&mut problem, name, source);
        }
        if let Some(command) = &self.generator {
            overrides::use_generator(&mut problem, command, jury_source)?;
        }
        if let Some(name) = &self.validator {
            overrides::use_validator(&mut problem, name, jury_source(name.as_ref())?);
        }
        if let Some(name) = &self.checker {
            overrides::use_checker(&mut problem, jury_source(name.as_ref())?);
        }
        Ok(problem)
    }

    fn repeat_command(&self, found: &Counterexample, flags: &[String]) -> String {
        let first = found.earlier.as_ref().map_or(found.seed, |(seed, _)| *seed);
        let named = flag_words([
            ("--generator", self.generator.clone()),
            ("--reference", self.reference.clone()),
            ("--validator", self.validator.clone()),
            ("--checker", self.checker.clone()),
            ("--seed", Some(first.to_string())),
            ("--count", Some((found.seed - first + 1).to_string())),
        ]);
        let command = ["judge", "stress"].map(String::from);
        shell_line([&command[..], &self.operands, &named, flags].concat())
    }

    fn save(
        &self,
        catalog: &Catalog,
        problem: &Problem,
        found: &mut Counterexample,
    ) -> Result<(), Error> {
        if self.add {
            let load = || catalog.problem(&problem.address);
            found.saved = save::among_tests(found, problem, load)?;
            return Ok(());
        }
        let default = || save::default_folder(problem, &catalog.store);
        let folder = self.out.clone().unwrap_or_else(default);
        found.saved = save::into_folder(found, &folder, &problem.id)?;
        Ok(())
    }
}

fn exit(hunt: &StressOutcome) -> Exit {
    match hunt {
        _ if hunt.interrupted => Exit::Interrupted,
        _ if hunt.counterexample.is_some() || hunt.compile_error.is_some() => Exit::Failed,
        _ => Exit::Success,
    }
}
