//! One batch, from its delivery to its acknowledgement.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::HeaderMap;
use async_nats::jetstream::{AckKind, Message};
use tokio::task::JoinSet;

use super::context::WorkerContext;
use crate::exec::cluster::error::ClusterError;
use crate::exec::cluster::protocol::{
    Batch, Enclosed, Remainder, Reply, Route, SILENCE, TIME_SLICE, WorkerFault, encode,
    reply_subject,
};
use crate::exec::cluster::server::REPLY_STREAM;
use crate::model::{Job, TestResult, TransientCause, Verdict};
use crate::runner::Cancelled;
use crate::store::StoreError;

/// Workers that one job may take with it before it is given up.
const MOST_LOSSES: i64 = 3;
/// How long a worker tries to store a reply.
const REPLY_PATIENCE: Duration = Duration::from_secs(30);
/// A server that has had no room for a reply for this long is cleared of what can be spared.
const CLEARING_DELAY: Duration = Duration::from_secs(1);
/// After this long without room the coordinators are told, since no reply can tell them.
const COMPLAINT_DELAY: Duration = Duration::from_secs(4);

pub struct HeldBatch {
    context: Arc<WorkerContext>,
    route: Route,
    message: Message,
    /// Tells the server that the batch is being worked on, until it is dropped.
    _keep_alive: JoinSet<()>,
}

impl HeldBatch {
    pub fn new(context: Arc<WorkerContext>, route: Route, message: Message) -> Self {
        let (_, acker) = message.clone().split();
        let mut keep_alive = JoinSet::new();
        keep_alive.spawn(async move {
            loop {
                tokio::time::sleep(SILENCE / 4).await;
                _ = acker.ack_with(AckKind::Progress).await;
            }
        });
        Self {
            context,
            route,
            message,
            _keep_alive: keep_alive,
        }
    }

    /// Deliveries before this one. Jobs are handed back by a reply, so each of them was a loss.
    fn losses(&self) -> i64 {
        self.message.info().map_or(0, |info| info.delivered - 1)
    }

    pub fn was_lost_before(&self) -> bool {
        self.losses() > 0
    }

    /// Runs the batch, stores the reply, and only then acknowledges. On an error, the batch goes to another worker.
    pub async fn settle(self) {
        let settled = async {
            let WorkerContext { server, notify, .. } = &*self.context;
            match server.unpack::<Batch>(&self.message).await {
                Ok(Ok(batch)) => self.answer(batch).await?,
                Ok(Err(error)) => notify(&format!(
                    "dropped a message that is no batch of jobs: {error}"
                )),
                // Its coordinator notices, and sends it again.
                Err(ClusterError::Missing(why)) => notify(&format!("dropped a batch: {why}")),
                Err(error) => return Err(error),
            }
            let acknowledged = self.message.double_ack().await;
            acknowledged.map_err(ClusterError::failed)?;
            server.remove_payload_of(&self.message).await;
            Ok(())
        };
        if let Err(error) = settled.await {
            (self.context.notify)(&format!("left a batch to be delivered again: {error}"));
        }
    }

    async fn answer(&self, batch: Batch) -> Result<(), ClusterError> {
        let (coordinator, number, largest) = (batch.coordinator, batch.number, batch.largest_reply);
        let (mut results, rest) = self.run(batch).await;
        let reply = {
            let profile = self.context.profile.borrow();
            let worker: Arc<str> = profile.name.as_str().into();
            results
                .iter_mut()
                .for_each(|result| result.worker = Some(worker.clone()));
            let may_be_stored = results.iter().all(|result| result.transient.is_none());
            Reply {
                coordinator,
                number,
                worker: profile.id,
                results,
                rest,
                environment: profile.environment(&self.route).filter(|_| may_be_stored),
                enclosed: Enclosed::new(),
            }
        };
        self.deliver(reply, largest).await
    }

    /// Stores the reply, or else one that says why its results could not be stored.
    async fn deliver(&self, mut reply: Reply, largest: usize) -> Result<(), ClusterError> {
        let (server, started, mut has_cleared) = (&self.context.server, Instant::now(), false);
        loop {
            let has_results = !reply.results.is_empty();
            let Err(error) = self.post(&mut reply, largest).await else {
                return Ok(());
            };
            let waited = started.elapsed();
            match error {
                ClusterError::Store(error) if has_results => {
                    reply.replace_results(self.unfit(error))
                }
                ClusterError::NoRoom(why) | ClusterError::OverLimit(why) if has_results => {
                    reply.replace_results(Remainder::NoRoom(why));
                }
                _ if waited > REPLY_PATIENCE => return Err(error),
                ClusterError::Busy(_) if waited > CLEARING_DELAY && !has_cleared => {
                    server.remove_unwanted_replies().await;
                    has_cleared = true;
                }
                ClusterError::NoRoom(_) if waited > CLEARING_DELAY && !has_cleared => {
                    server.make_room().await;
                    has_cleared = true;
                }
                _ => {
                    if waited > COMPLAINT_DELAY && server.is_connected() {
                        let why = format!("the server refuses its replies: {error}");
                        self.context.end_for(&WorkerFault::new(None, why));
                    }
                    tokio::time::sleep(waited.clamp(TIME_SLICE / 10, Duration::from_secs(1))).await;
                }
            }
        }
    }

    async fn post(&self, reply: &mut Reply, largest: usize) -> Result<(), ClusterError> {
        let (server, transfer) = (&self.context.server, &self.context.transfer);
        // What this worker sent earlier may have expired since.
        transfer.forget_sent().await;
        reply.enclosed = transfer.send(reply.files(), false).await?;
        let subject = reply_subject(reply.coordinator);
        let (headers, payload) = (HeaderMap::new(), encode(reply));
        let posted = server.post(REPLY_STREAM, subject, headers, payload, largest);
        posted.await.map(drop)
    }

    fn unfit(&self, error: StoreError) -> Remainder {
        let fault = WorkerFault::new(None, error);
        self.context.end_for(&fault);
        Remainder::Unfit(fault)
    }

    async fn run(&self, batch: Batch) -> (Vec<TestResult>, Remainder) {
        let given_up = |why: String| (vec![TestResult::judge_error(why)], Remainder::HandedBack);
        match self.losses() {
            1.. if batch.cases.len() > 1 => return (Vec::new(), Remainder::Suspected),
            losses @ MOST_LOSSES.. => {
                return given_up(format!(
                    "{losses} workers were lost while they ran this job"
                ));
            }
            _ => {}
        }
        let files = batch.task.files_with(&batch.cases);
        match self.context.transfer.receive(files, &batch.enclosed).await {
            Ok(()) => {}
            Err(ClusterError::Store(error)) => return (Vec::new(), self.unfit(error)),
            Err(error) => return (Vec::new(), Remainder::Undelivered(error.to_string())),
        }
        let context = self.context.clone();
        let ran = tokio::task::spawn_blocking(move || run_and_check(&context, &batch)).await;
        ran.unwrap_or_else(|error| given_up(format!("the worker failed: {error}")))
    }
}

/// A failure is a result only if the machine is found sound after it.
fn run_and_check(context: &WorkerContext, batch: &Batch) -> (Vec<TestResult>, Remainder) {
    let mut results = run_for_a_slice(context, batch);
    let has_failed = |result: &TestResult| result.verdict != Verdict::Accepted;
    let Some(first) = results.iter().position(has_failed) else {
        return (results, Remainder::HandedBack);
    };
    let files = batch.task.files_with(&batch.cases[first..results.len()]);
    let failed = &results[first..];
    let met_limit = |result: &&TestResult| result.transient == Some(TransientCause::InheritedLimit);
    let limited = failed.iter().find(met_limit);
    let rest = match (context.machine.check(&batch.task, &files, failed), limited) {
        (Err(fault), _) => Remainder::Unfit(fault),
        (Ok(()), Some(limited)) if !batch.all_workers_are_limited => {
            Remainder::Limited(WorkerFault::new(None, &limited.message))
        }
        _ => return (results, Remainder::HandedBack),
    };
    if let Remainder::Unfit(fault) | Remainder::Limited(fault) = &rest {
        context.end_for(fault);
    }
    results.truncate(first);
    (results, rest)
}

fn run_for_a_slice(context: &WorkerContext, batch: &Batch) -> Vec<TestResult> {
    let started = Instant::now();
    let mut results = Vec::new();
    for case in &batch.cases {
        if context.is_ending() || !results.is_empty() && started.elapsed() >= TIME_SLICE {
            break;
        }
        let (task, case) = (batch.task.clone(), case.clone());
        let job = Job { task, case };
        context.machine.local.expect(std::slice::from_ref(&job));
        match context.machine.local.run(&job, &Default::default()) {
            Ok(result) => results.push(result),
            Err(Cancelled) => break,
        }
    }
    results
}
