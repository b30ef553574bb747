//! Seeing one set of jobs through the cluster: batches out, replies in, and recovery from losses.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::Message;
use futures_util::StreamExt;

use super::grader::Grader;
use super::link::Trouble;
use super::plan::{Plan, Shipment, Waiting};
use super::protocol::{Batch, Queue, Reply, Rest, WAKE, encode};
use crate::exec::{ExecError, Sink};
use crate::model::{Job, TestResult};
use crate::text::printable;

const TICK: Duration = Duration::from_secs(1);
/// How long a server or a queue's workers may be gone.
const PATIENCE: Duration = Duration::from_secs(60);
/// Requests that a server which is there may refuse in a row.
const MOST_REFUSALS: u32 = 5;
const MOST_MISSES: u8 = 3;

pub struct Dispatch<'a> {
    grader: &'a mut Grader,
    jobs: &'a [Job],
    sink: &'a dyn Sink,
    plan: Plan<'a>,
    with_consumer: HashSet<Arc<Queue>>,
    unserved_since: HashMap<Arc<Queue>, Instant>,
    last_connected: Instant,
    refusals: u32,
}

impl<'a> Dispatch<'a> {
    pub fn new(grader: &'a mut Grader, jobs: &'a [Job], sink: &'a dyn Sink) -> Self {
        Self {
            plan: Plan::new(jobs, grader.isolation),
            grader,
            jobs,
            sink,
            with_consumer: HashSet::new(),
            unserved_since: HashMap::new(),
            last_connected: Instant::now(),
            refusals: 0,
        }
    }

    pub async fn run(mut self) -> Result<(), ExecError> {
        self.refuse_unknown_languages().await?;
        let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + TICK, TICK);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            if self.is_in_step() {
                let shipped = self.ship_more().await;
                self.note(shipped)?;
            }
            if self.plan.busy_queues().is_empty() {
                return Ok(());
            }
            tokio::select! {
                biased;
                Some(answer) = self.grader.answers.next() => self.grader.roster.hear(&answer.payload, &self.grader.notify),
                _ = ticks.tick() => self.tick().await?,
                reply = self.grader.replies.next(), if self.grader.in_step_at.is_some() => match reply {
                    Some(Ok(message)) => self.take(message).await?,
                    _ => self.grader.in_step_at = None,
                },
            }
        }
    }

    /// Jobs that no worker could ever take are `JE` at once.
    async fn refuse_unknown_languages(&mut self) -> Result<(), ExecError> {
        for queue in self.plan.busy_queues() {
            if self.grader.founders.slots(&queue) == 0 && self.grader.roster.slots(&queue) == 0 {
                self.grader
                    .call_roll(TICK, |roster| roster.slots(&queue) > 0)
                    .await;
                if self.grader.roster.slots(&queue) == 0 {
                    let advice = "install the toolchain on a worker, where `judge doctor` says how, and restart it";
                    self.abandon(
                        &queue,
                        &format!("no worker has {}; {advice}", needs(&queue)),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn abandon(&mut self, queue: &Queue, why: &str) -> Result<(), ExecError> {
        let mut jobs = self.plan.abandon(queue).into_iter();
        jobs.try_for_each(|job| self.sink.take(job, TestResult::judge_error(why)))
    }

    fn is_in_step(&self) -> bool {
        self.grader.link.is_connected()
            && self.grader.in_step_at == Some(self.grader.link.connections())
    }

    /// After any failed request, all that is out is sent again at the next tick.
    fn note(&mut self, outcome: Result<(), Trouble>) -> Result<(), ExecError> {
        let Err(trouble) = outcome else {
            return Ok(());
        };
        self.grader.in_step_at = None;
        self.refusals += u32::from(self.grader.link.is_connected());
        if self.refusals < MOST_REFUSALS {
            return Ok(());
        }
        let address = &self.grader.link.address;
        Err(ExecError::Unavailable(format!(
            "can't hand jobs to the server at {address}: {trouble}"
        )))
    }

    async fn tick(&mut self) -> Result<(), ExecError> {
        if !self.grader.link.is_connected() {
            let address = &self.grader.link.address;
            let why = format!(
                "the server at {address} is gone; finished results are stored, so start it and run again"
            );
            return if self.last_connected.elapsed() < PATIENCE {
                Ok(())
            } else {
                Err(ExecError::Unavailable(why))
            };
        }
        self.last_connected = Instant::now();
        if !self.is_in_step() {
            let recovered = self.recover().await;
            return self.note(recovered);
        }
        self.grader.roster.forget_absent();
        self.grader.say_hello().await;
        for queue in self.plan.busy_queues() {
            self.wake(&queue).await;
            self.watch_workers(queue)?;
        }
        Ok(())
    }

    fn watch_workers(&mut self, queue: Arc<Queue>) -> Result<(), ExecError> {
        if self.grader.roster.slots(&queue) > 0 {
            self.unserved_since.remove(&queue);
            return Ok(());
        }
        let since = *self
            .unserved_since
            .entry(queue.clone())
            .or_insert_with(Instant::now);
        // Not at the first tick: the answers to its hello are still on their way.
        if (2 * TICK..3 * TICK).contains(&(since.elapsed() + TICK / 2)) {
            let (needs, seconds) = (needs(&queue), PATIENCE.as_secs());
            (self.grader.notify)(&format!(
                "no worker with {needs} is left; waiting up to {seconds} s for one"
            ));
        }
        if since.elapsed() > PATIENCE {
            self.abandon(
                &queue,
                &format!("all workers with {} were lost", needs(&queue)),
            )?;
        }
        Ok(())
    }

    /// The server may have restarted and lost anything. It drops the batches that it still knows.
    async fn recover(&mut self) -> Result<(), Trouble> {
        let connections = self.grader.link.connections();
        self.grader.link.create_streams().await?;
        self.grader.replies = Grader::listen(&self.grader.link, self.grader.id).await?;
        self.grader.transfer.forget_sent().await;
        self.with_consumer.clear();
        for number in Vec::from_iter(self.plan.out.keys().copied()) {
            self.ship(number).await?;
        }
        self.grader.in_step_at = Some(connections);
        Ok(())
    }

    async fn ship_more(&mut self) -> Result<(), Trouble> {
        for queue in self.plan.busy_queues() {
            let slots = self.grader.roster.slots(&queue).max(1);
            while let Some(shipment) = self.plan.next(&queue, slots, self.sink) {
                self.grader.batches_made += 1;
                self.plan.out.insert(self.grader.batches_made, shipment);
                self.ship(self.grader.batches_made).await?;
            }
        }
        Ok(())
    }

    async fn ship(&mut self, number: u64) -> Result<(), Trouble> {
        let Shipment { queue, jobs } = &self.plan.out[&number];
        let Grader {
            link, transfer, id, ..
        } = &*self.grader;
        if !self.with_consumer.contains(queue) {
            link.job_consumer(queue).await?;
            self.with_consumer.insert(queue.clone());
        }
        let task = self.jobs[jobs[0].job].task.clone();
        let cases: Vec<_> = jobs
            .iter()
            .map(|waiting| self.jobs[waiting.job].case.clone())
            .collect();
        let again = jobs.iter().any(|waiting| waiting.misses > 0);
        let enclosed = transfer.send(task.files_with(&cases), again).await?;
        let payload = transfer
            .pack(&Batch {
                grader: *id,
                number,
                task,
                cases,
                enclosed,
            })
            .await?;
        link.store(queue.subject(), Some(format!("{id}-{number}")), payload)
            .await?;
        self.wake(queue).await;
        Ok(())
    }

    /// One that is lost is made up for at the next tick.
    async fn wake(&self, queue: &Queue) {
        _ = self
            .grader
            .link
            .client
            .publish(WAKE, encode(queue).into())
            .await;
    }

    async fn take(&mut self, message: Message) -> Result<(), ExecError> {
        // Left unacknowledged, it comes again.
        let mut reply = match self.grader.transfer.unpack::<Reply>(&message.payload).await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => {
                let why = format!(
                    "a worker's reply can't be read: {error}; install the same judge on all machines"
                );
                return Err(ExecError::Unavailable(why));
            }
            Err(trouble) => return self.note(Err(trouble)),
        };
        if let Some(shipment) = self.plan.out.remove(&reply.number) {
            self.refusals = 0;
            let files = reply
                .results
                .iter()
                .flat_map(TestResult::files)
                .map(|(_, digest)| *digest);
            if let Err(trouble) = self
                .grader
                .transfer
                .receive(Vec::from_iter(files), &reply.enclosed)
                .await
            {
                (reply.results, reply.rest) = (Vec::new(), Rest::Undelivered(trouble.0));
            }
            self.settle(&shipment, reply)?;
        }
        _ = message.ack().await;
        Ok(())
    }

    fn settle(&mut self, shipment: &Shipment, reply: Reply) -> Result<(), ExecError> {
        let keyed = self.grader.founders.environments(&shipment.queue);
        let transient = !reply
            .environment
            .is_some_and(|environment| keyed.contains(&environment));
        let (finished, rest) = shipment
            .jobs
            .split_at(reply.results.len().min(shipment.jobs.len()));
        for (waiting, result) in finished.iter().zip(reply.results) {
            self.sink.take(
                waiting.job,
                TestResult {
                    transient,
                    cached: false,
                    ..result
                },
            )?;
        }
        let mut again = Vec::new();
        for &waiting in rest {
            match &reply.rest {
                Rest::HandedBack => again.push(waiting),
                Rest::Suspected => again.push(Waiting {
                    suspected: true,
                    ..waiting
                }),
                Rest::Undelivered(why) if waiting.misses + 1 >= MOST_MISSES => {
                    self.sink
                        .take(waiting.job, TestResult::judge_error(printable(why)))?;
                }
                Rest::Undelivered(_) => again.push(Waiting {
                    misses: waiting.misses + 1,
                    ..waiting
                }),
            }
        }
        self.plan.close(shipment, finished.len(), again);
        Ok(())
    }
}

fn needs(queue: &Queue) -> String {
    let languages: Vec<&str> = queue.languages.iter().map(String::as_str).collect();
    format!(
        "{} at `{}` isolation",
        languages.join(" and "),
        queue.isolation.name()
    )
}
