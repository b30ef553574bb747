//! Starting a contest, or taking one up where the last server left it.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::access::Phase;
use super::contest::{Live, Notice, Setup, now};
use super::passwords::{Passwords, random_text};
use super::people::{JURY_LOGIN, as_sender, login_of};
use super::problems::Problems;
use super::view::View;
use crate::contest::adjustments::Adjustment;
use crate::contest::roster::Person;
use crate::contest::timetable::Timetable;
use crate::contest::{adjustments, objectives};
use crate::error::Error;
use crate::judging::{Session, prepare};
use crate::model::{Finding, Problem};
use crate::server::data::changes::Change;
use crate::server::data::schedule::{self, Identity, Schedule};
use crate::server::data::submissions::{self, Filter};
use crate::server::data::{Moment, accounts, judgings};
use crate::server::refusal::{Answer, Refusal};
use crate::sync::lock;
use crate::text::{InputError, TextReader, listed};

/// What the one who starts the server is told.
pub struct Opening {
    pub start: Moment,
    pub end: Option<Moment>,
    pub contestants: usize,
    /// The jury's, if it was made just now.
    pub jury_password: Option<String>,
    /// Where the made passwords are, if there are any.
    pub password_file: Option<PathBuf>,
    /// Submissions that the last server left unjudged.
    pub resumed: usize,
    pub warnings: Vec<String>,
}

impl Live {
    pub fn open(
        setup: Setup,
        problems: Vec<Problem>,
        jury_password: Option<String>,
    ) -> Result<(Self, Opening), Error> {
        let timetable = Timetable::of(&setup.contest)?;
        let instance = take_up_folder(&setup, &timetable)?;
        let of_roster = setup
            .roster
            .members()
            .filter_map(|(person, text)| Some((login_of(person), text?)));
        let of_jury = jury_password.map(|text| (JURY_LOGIN.to_owned(), text));
        let passwords = Passwords::new(of_roster.chain(of_jury), &setup.data.path);
        let live = Self::new(setup, timetable, instance, passwords)?;
        let (jury_password, dropped) = live.write(None, |view| {
            if view.schedule.finalized.is_none() {
                view.log(Change::Contest, Notice::Everybody)?;
                view.log(Change::Setup, Notice::Everybody)?;
            }
            view.enrol_roster()
        })?;
        live.install(&live.setup.session, problems)?;
        let mut warnings = live.setup.roster.warnings.clone();
        if !dropped.is_empty() {
            warnings.push(format!("those who are no longer on the roster can't log in and are not ranked, but their work is kept: {}", listed(&dropped)));
        }
        warnings.extend(live.problems().warnings());
        let opening = live.read(None, |view| {
            let all = Filter {
                with_trials: true,
                ..Filter::default()
            };
            let (mut resumed, mut gone) = (0, BTreeSet::new());
            for attempt in submissions::list(view.db, &all)? {
                if view.problems.get(&attempt.problem).is_none() {
                    gone.insert(attempt.problem);
                } else if attempt.judging.is_none() {
                    live.queue.add(attempt.id, attempt.account);
                    resumed += 1;
                }
            }
            warnings.extend(gone.iter().map(|id| {
                format!(
                    "`{id}` is no longer in the contest; its submissions are kept, and don't count"
                )
            }));
            warnings.extend(view.change_of_final_results()?);
            warnings.extend(view.warning_of_passed_end()?);
            Ok(Opening {
                start: view.schedule.start,
                end: view.schedule.end,
                contestants: view.competitors()?.len(),
                jury_password,
                password_file: Some(live.passwords.file.clone()).filter(|file| file.exists()),
                resumed,
                warnings,
            })
        })?;
        Ok((live, opening))
    }

    /// Reads the problems' files again. Later submissions are judged on them; if they can't be used, nothing changes.
    pub fn reload_problems(&self) -> Answer<()> {
        self.read(None, |view| view.require_not_final())?;
        let setup = &self.setup;
        let catalog = setup.catalog.with_todays_limits();
        let problems = catalog.and_then(|catalog| catalog.contest_problems(&setup.contest));
        let installed = problems.and_then(|problems| self.install(&self.session(|_| ()), problems));
        installed.map_err(|error| Refusal::conflict("refusal.broken-problem").about(error))
    }

    fn install(&self, session: &Session, loaded: Vec<Problem>) -> Result<(), Error> {
        let (objective, caveat) = objectives::of_totals(&self.setup.contest, &loaded)?;
        let mut problems = Problems::new(session, prepare(session, loaded.clone())?, objective)?;
        problems.report.findings.extend(caveat);
        self.read_adjustments(&loaded, &mut problems)?;
        self.write(None, |view| {
            for served in &problems.list {
                judgings::add_version(view.db, &served.version, &served.prepared.outline)?;
            }
            Ok(())
        })?;
        let mut current = lock(&self.problems);
        problems.edition = current.edition + 1;
        *current = Arc::new(problems);
        drop(current);
        Ok(self.write(None, |view| match view.schedule.finalized {
            Some(_) => Ok(()),
            None => view.log(Change::Problems, Notice::Everybody),
        })?)
    }

    fn read_adjustments(&self, loaded: &[Problem], problems: &mut Problems) -> Result<(), Error> {
        let Some(path) = &self.setup.contest.adjustments else {
            return Ok(());
        };
        let accounts = self.read(None, |view| Ok(accounts::contestants(view.db)?))?;
        let listed = HashMap::<_, _>::from_iter(
            self.setup
                .roster
                .members()
                .map(|(one, _)| (login_of(one), one)),
        );
        let people = Vec::from_iter(accounts.iter().map(|account| {
            Person {
                identity: as_sender(account),
                aliases: listed
                    .get(&account.login)
                    .map(|one| one.aliases.clone())
                    .unwrap_or_default(),
            }
        }));
        let reader = TextReader::new(self.setup.catalog.workspace.encoding);
        let mut by_title = adjustments::read(path, &reader, &people, loaded, self.timetable.end)?;
        let own =
            |account: &accounts::Account| Some((account.id, by_title.remove(&account.title)?));
        problems.adjustments = accounts.iter().filter_map(own).collect();
        problems
            .report
            .findings
            .extend(reader.warnings().into_iter().map(Finding::general));
        Ok(())
    }
}

impl View<'_> {
    /// An end that has passed for everybody before any work came in is likely a slip.
    fn warning_of_passed_end(&self) -> Answer<Option<String>> {
        let has_passed = |own: &[Adjustment], problem| {
            let end = self.window(None, own, problem).end;
            end.is_some_and(|end| end <= self.now)
        };
        let is_extended =
            |own: &Vec<Adjustment>| own.iter().any(|one| !has_passed(own, one.problem));
        if !has_passed(&[], None)
            || self.adjustments(None, None)?.values().any(is_extended)
            || submissions::exist(self.db, None)?
        {
            return Ok(None);
        }
        let what = match self.window(None, &[], None).phase(self.now) {
            Phase::Late => "the deadline has passed, so all work will be late",
            _ => "the contest is already over, and nothing was handed in",
        };
        Ok(Some(format!(
            "{what}; set a later `start` or `end` in judge.toml"
        )))
    }
}

/// Sets the clock where judge.toml has a new `start` or `end`, and gives the folder's random name.
fn take_up_folder(setup: &Setup, timetable: &Timetable) -> Result<String, Error> {
    let (contest, database) = (&setup.contest, &setup.data.database);
    let known = database.read(|db| Answer::Ok(schedule::identity(db)?))?;
    if let Some(other) = known
        .as_ref()
        .map(|known| &known.contest)
        .filter(|id| **id != contest.id)
    {
        let cause = format!(
            "this folder holds the contest `{other}`, not `{}`",
            contest.id
        );
        return Err(InputError::new(&setup.data.path, cause)
            .help("name a new folder with --data")
            .into());
    }
    let identity = Identity {
        contest: contest.id.clone(),
        instance: known
            .as_ref()
            .map_or_else(|| random_text(8), |known| Ok(known.instance.clone()))?,
        stated: (contest.start.clone(), contest.end.clone()),
    };
    if known
        .as_ref()
        .is_none_or(|known| known.stated != identity.stated)
    {
        let saved = database.write(|db| {
            schedule::save_identity(db, &identity)?;
            let old = schedule::get(db)?;
            let start = match known {
                Some(known) if known.stated.0 == contest.start => old.start / 1000,
                Some(_) => timetable.start.unwrap_or(old.start.min(now()) / 1000),
                None => timetable.start.unwrap_or(now() / 1000),
            };
            let end = timetable.end_after(start).map(|end| end * 1000);
            let (start, has_work) = (start * 1000, submissions::exist(db, None)?);
            if old.finalized.is_some() {
                return Err(Refusal::conflict("refusal.final"));
            }
            if has_work && start != old.start {
                return Err(Refusal::conflict("refusal.start-after-work"));
            }
            // A freeze that has begun stays, and one that is planned keeps its distance from the end.
            let planned = |freeze: Moment| Some((freeze + end? - old.end?).max(now()));
            let freeze = old
                .freeze
                .and_then(|at| if at <= now() { Some(at) } else { planned(at) });
            let clock = match start == old.start {
                true => Schedule { end, freeze, ..old },
                false => Schedule {
                    start,
                    end,
                    ..Schedule::default()
                },
            };
            Ok(schedule::save(db, &clock)?)
        });
        saved.map_err(|refusal| match Error::from(refusal) {
            Error::Usage(why) => Error::Usage(format!(
                "judge.toml has a new `start` or `end`; put the old one back. {why}"
            )),
            other => other,
        })?;
    }
    Ok(identity.instance)
}
