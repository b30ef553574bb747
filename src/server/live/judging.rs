//! The threads that give submissions to the judge and store what they get, and the one that watches the clock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::thread::{Builder, Scope};
use std::time::Duration;
use std::{fs, io};

use super::contest::{Live, Notice, now};
use super::view::View;
use crate::contest::grade::submission_from;
use crate::error::Error;
use crate::exec::Caching;
use crate::judging::{Session, Work, judge_all};
use crate::model::{Judgement, Source};
use crate::server::data::changes::Change;
use crate::server::data::judgings::{self, JudgingState, NewJudging};
use crate::server::data::submissions::{self, Attempt, Files};
use crate::server::data::{AccountId, JudgingId, SubmissionId, rejudges};
use crate::server::refusal::{Answer, Refusal};

/// After the machine has failed a try, as with a full disk.
const RETRY_PAUSE: Duration = Duration::from_secs(3);
/// How often the clock and the rejudges are looked at.
const TICK: Duration = Duration::from_millis(200);
/// Of one judgement's failures on hidden tests.
const MOST_EVIDENCE: usize = 10;

impl Live {
    /// They end when the queue is closed.
    pub fn start_threads<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) -> io::Result<()> {
        for _ in 0..self.setup.at_once {
            Builder::new().spawn_scoped(scope, || self.judge_arrivals())?;
        }
        Builder::new().spawn_scoped(scope, || self.repeat(|| self.rejudge_some()))?;
        Builder::new().spawn_scoped(scope, || self.repeat(|| self.log_the_time()))?;
        Ok(())
    }

    fn judge_arrivals(&self) {
        while let Some((submission, author)) = self.queue.take() {
            _ = self.notices.send(Notice::Contestant(author));
            let is_judged = self
                .try_or_rest(|| self.judge_one(submission, author))
                .is_some();
            self.queue.finish(submission);
            match is_judged {
                true => _ = self.queue.set_trouble(None),
                false => self.queue.add(submission, author),
            }
        }
    }

    /// `step` says whether there may be more to do at once.
    fn repeat(&self, step: impl Fn() -> Answer<bool>) {
        let pause = |is_busy| {
            if is_busy == Some(true) {
                Duration::ZERO
            } else {
                TICK
            }
        };
        while self.queue.rest(pause(self.try_or_rest(&step))) {}
    }

    /// The machine's failure is nobody's verdict. The jury is told of it, and the work is tried again.
    fn try_or_rest<T>(&self, work: impl FnOnce() -> Answer<T>) -> Option<T> {
        let panicked = |_| Err(Refusal::failure("the judge has a fault of its own"));
        let failure = match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked) {
            Ok(result) => return Some(result),
            Err(failure) => failure.what,
        };
        if !self.setup.session.is_interrupted() && self.queue.set_trouble(Some(failure.clone())) {
            (self.setup.warn)(&format!(
                "judging waits, and will be tried again: {failure}"
            ));
            _ = self.notices.send(Notice::OnlyJury);
        }
        self.queue.rest(RETRY_PAUSE);
        None
    }

    fn log_the_time(&self) -> Answer<bool> {
        if self.read(None, |view| view.has_new_milestone())? {
            // Every write logs them.
            self.write(None, |_| Ok(()))?;
        }
        Ok(false)
    }

    fn judge_one(&self, submission: SubmissionId, author: AccountId) -> Answer<()> {
        let session = self.session(|options| options.owner = author.to_string().into());
        for new in self.judge(&session, &[submission])? {
            self.write(None, |view| {
                // An applied rejudge may have come first, and an old trial may have been dropped.
                let attempt = submissions::get(view.db, submission)?;
                let Some(attempt) = attempt.filter(|attempt| attempt.judging.is_none()) else {
                    return Ok(());
                };
                view.announce(
                    &attempt,
                    judgings::add(view.db, &new, JudgingState::Current)?,
                )
            })?;
        }
        Ok(())
    }

    /// Judges a few submissions of the latest rejudge that has any left. Contestants' new work goes first.
    fn rejudge_some(&self) -> Answer<bool> {
        let next = self.read(None, |view| {
            for rejudge in rejudges::open(view.db)? {
                if !rejudge.is_judged() {
                    let batch = rejudges::waiting(view.db, rejudge.id, self.setup.at_once as i64)?;
                    return Ok(Some((rejudge, batch)));
                }
            }
            Ok(None)
        })?;
        let Some((rejudge, batch)) = next else {
            return Ok(false);
        };
        let session = self.session(|options| {
            options.priority = -1;
            options.caching = Caching::rerunning_if(rejudge.reruns);
        });
        let judged = self.judge(&session, &batch)?;
        self.write(None, |view| {
            for new in &judged {
                let id = judgings::add(view.db, new, JudgingState::Proposed)?;
                rejudges::propose(view.db, rejudge.id, new.submission, id)?;
            }
            view.notify(Notice::OnlyJury);
            Ok(!judged.is_empty())
        })
    }

    /// Leaves out those that are gone, or whose problem is.
    fn judge(&self, session: &Session, ids: &[SubmissionId]) -> Answer<Vec<NewJudging>> {
        let (started, problems, scratch) = (now(), self.problems(), self.setup.data.scratch()?);
        let (mut work, mut origins) = (Vec::new(), Vec::new());
        for &id in ids {
            let (attempt, files) = self.read(None, |view| {
                Ok((
                    submissions::get(view.db, id)?,
                    submissions::files(view.db, id)?,
                ))
            })?;
            let Some((problem, attempt)) =
                attempt.and_then(|one| Some((problems.get(&one.problem)?, one)))
            else {
                continue;
            };
            let samples = problem.samples.as_ref().filter(|_| attempt.is_trial);
            if attempt.is_trial && samples.is_none() {
                continue;
            }
            let source = lay_out(&attempt, &files, &scratch.path().join(id.to_string()))?;
            let prepared = samples.unwrap_or(&problem.prepared);
            let read = Work::read(session, &prepared.problem, &source);
            let mut submission = submission_from(session, prepared, &attempt.name, read)?;
            submission.contestant = Some(attempt.account.to_string());
            work.push(submission);
            origins.push((id, &problem.version));
        }
        let judgements = judge_all(session, work);
        let has_failed = |all: &Vec<Judgement>| all.iter().any(Judgement::is_incomplete);
        if judgements.as_ref().map_or(true, has_failed) {
            // The sandbox and the prepared problems are gone with the cache.
            let canary = self.cache_canary.path();
            (session.store.require_undeleted(canary)).map_err(Error::from)?;
        }
        let judgements = judgements?;
        // Runs that the shutdown killed are no verdict.
        if session.is_interrupted() {
            return Err(Error::Interrupted.into());
        }
        let new = |((submission, version), judgement): ((_, &String), _)| NewJudging {
            submission,
            started,
            ended: now(),
            version: version.clone(),
            judgement: with_little_evidence(judgement),
        };
        Ok(origins.into_iter().zip(judgements).map(new).collect())
    }
}

impl View<'_> {
    /// Tells of the judging that has become the attempt's current one.
    pub(super) fn announce(&self, attempt: &Attempt, judging: JudgingId) -> Answer<()> {
        let notice = Notice::Contestant(attempt.account);
        self.notify(notice);
        if !attempt.is_trial {
            self.log(Change::Judging(judging), notice)?;
            self.log(Change::Runs(judging), notice)?;
        }
        Ok(())
    }
}

/// Writes an attempt's files into `folder`. A lone source is a program of its own, and several are a project.
pub(super) fn lay_out(attempt: &Attempt, files: &Files, folder: &Path) -> io::Result<Source> {
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)?;
    }
    Ok(match &files[..] {
        [(name, _)] if attempt.language.is_some() => Source::at(folder.join(name)),
        _ => Source {
            entry: attempt.entry.clone(),
            ..Source::at(folder)
        },
    })
}

fn with_little_evidence(mut judgement: Judgement) -> Judgement {
    let outline = judgement.problem.clone();
    let records = judgement.tests_mut().iter_mut();
    let hidden = records
        .filter(|record| !outline.tests[record.test].sample && record.result.evidence().is_some());
    for record in hidden.skip(MOST_EVIDENCE) {
        record.result.detail_mut().evidence = None;
    }
    judgement
}
