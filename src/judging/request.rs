//! Submitting a request to the judge, and following it.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use super::judge::Judge;
use super::options::Options;
use super::pipeline::judge_submissions;
use super::session::Session;
use super::skipping::StopRule;
use super::submission::Submission;
use crate::error::Error;
use crate::exec::{Cancellation, no_thread};
use crate::model::{Event, Judgement, Listener};

/// Submissions to be judged together: one that a contestant has just sent, or a whole class's.
pub struct Request {
    pub submissions: Vec<Submission>,
    pub options: Options,
    /// What the listener is told that the tests' runs are for, such as "judging".
    pub stage: &'static str,
    pub stop: StopRule,
}

/// A request that is being judged.
pub struct Handle {
    /// They end when the request does.
    pub events: mpsc::Receiver<Event>,
    /// Takes its jobs out of the queue and kills those that run here. Other requests go on.
    pub cancellation: Cancellation,
    thread: JoinHandle<Result<Vec<Judgement>, Error>>,
}

impl Judge {
    /// Returns at once.
    pub fn submit(self: &Arc<Self>, request: Request) -> Result<Handle, Error> {
        let (sender, events) = mpsc::channel();
        let session = Session::new(self.clone(), request.options, Arc::new(sender));
        let cancellation = session.cancellation.clone();
        let work =
            move || judge_submissions(&session, request.stage, request.submissions, request.stop);
        Ok(Handle {
            events,
            cancellation,
            thread: thread::Builder::new().spawn(work).map_err(no_thread)?,
        })
    }
}

impl Handle {
    /// One judgement a submission, in order. After cancelling, those that didn't finish are `SKIP`.
    pub fn wait(self) -> Result<Vec<Judgement>, Error> {
        drop(self.events);
        self.thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Listener for mpsc::Sender<Event> {
    fn hear(&self, event: Event) {
        // Nobody has to listen.
        _ = self.send(event);
    }
}

/// Submits a request with the session's options, and waits for its judgements.
pub fn judge_all(session: &Session, submissions: Vec<Submission>) -> Result<Vec<Judgement>, Error> {
    let stop = match session.options.fail_fast {
        true => StopRule::AtFailure,
        false => StopRule::Never,
    };
    judge_until(session, "judging", submissions, stop)
}

/// [`judge_all`], with another rule for when a submission's later tests are skipped.
pub fn judge_until(
    session: &Session,
    stage: &'static str,
    submissions: Vec<Submission>,
    stop: StopRule,
) -> Result<Vec<Judgement>, Error> {
    let options = session.options.clone();
    let handle = session.judge.submit(Request {
        submissions,
        options,
        stage,
        stop,
    })?;
    let cancellation = handle.cancellation.clone();
    let _hook = session
        .cancellation
        .on_cancel(move || cancellation.cancel());
    if session.listener.is_listening() {
        handle
            .events
            .iter()
            .for_each(|event| session.listener.hear(event));
    }
    handle.wait()
}
