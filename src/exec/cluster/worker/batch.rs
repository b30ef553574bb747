//! One batch, from its delivery to its acknowledgement.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::{AckKind, Message};
use tokio::task::JoinHandle;

use super::Station;
use crate::exec::cluster::link::Trouble;
use crate::exec::cluster::protocol::{
    Batch, Enclosed, Queue, Reply, Rest, SILENCE, TIME_SLICE, reply_subject,
};
use crate::model::{Job, TestResult};

/// Workers that one job may take with it before it is given up.
const MOST_LOSSES: i64 = 3;
const REPLY_ATTEMPTS: u32 = 30;

pub struct Held {
    station: Arc<Station>,
    queue: Queue,
    message: Message,
    keep_alive: JoinHandle<()>,
}

impl Held {
    pub fn new(station: Arc<Station>, queue: Queue, message: Message) -> Self {
        let (_, acker) = message.clone().split();
        let keep_alive = tokio::spawn(async move {
            loop {
                tokio::time::sleep(SILENCE / 4).await;
                _ = acker.ack_with(AckKind::Progress).await;
            }
        });
        Self {
            station,
            queue,
            message,
            keep_alive,
        }
    }

    /// Deliveries before this one. Jobs are handed back by a reply, so each of them was a loss.
    fn losses(&self) -> i64 {
        self.message.info().map_or(0, |info| info.delivered - 1)
    }

    pub fn was_lost_before(&self) -> bool {
        self.losses() > 0
    }

    /// Runs the batch, stores the reply, and only then acknowledges. On trouble, the batch goes to another worker.
    pub async fn settle(self) {
        let settled = async {
            match self
                .station
                .transfer
                .unpack::<Batch>(&self.message.payload)
                .await?
            {
                Ok(batch) => self.answer(batch).await?,
                Err(error) => (self.station.notify)(&format!(
                    "dropped a message that is no batch of jobs: {error}"
                )),
            }
            self.message.double_ack().await.map_err(Trouble::from)
        };
        if let Err(trouble) = settled.await {
            (self.station.notify)(&format!("left a batch to be delivered again: {trouble}"));
        }
    }

    async fn answer(&self, batch: Batch) -> Result<(), Trouble> {
        let Station {
            link,
            transfer,
            profile,
            ..
        } = &*self.station;
        let (number, subject) = (batch.number, reply_subject(batch.grader));
        let (mut results, rest) = self.run(batch).await;
        let worker: Arc<str> = profile.name.as_str().into();
        results
            .iter_mut()
            .for_each(|result| result.worker = Some(worker.clone()));
        let files: Vec<_> = results
            .iter()
            .flat_map(TestResult::files)
            .map(|(_, file)| *file)
            .collect();
        let environment = profile.environment(&self.queue);
        let mut reply = Reply {
            number,
            results,
            rest,
            environment,
            enclosed: Enclosed::new(),
        };
        for attempt in 1.. {
            let stored = async {
                // What this worker sent earlier may have expired since.
                transfer.forget_sent().await;
                reply.enclosed = transfer.send(files.clone(), false).await?;
                link.store(subject.clone(), None, transfer.pack(&reply).await?)
                    .await
            };
            match stored.await {
                Err(_) if attempt < REPLY_ATTEMPTS => {
                    tokio::time::sleep(Duration::from_secs(1)).await
                }
                ended => return ended,
            }
        }
        Ok(())
    }

    async fn run(&self, batch: Batch) -> (Vec<TestResult>, Rest) {
        let given_up = |why: String| (vec![TestResult::judge_error(why)], Rest::HandedBack);
        match self.losses() {
            1.. if batch.cases.len() > 1 => return (Vec::new(), Rest::Suspected),
            losses @ MOST_LOSSES.. => {
                return given_up(format!(
                    "{losses} workers were lost while they ran this job"
                ));
            }
            _ => {}
        }
        let files = batch.task.files_with(&batch.cases);
        if let Err(trouble) = self.station.transfer.receive(files, &batch.enclosed).await {
            return (Vec::new(), Rest::Undelivered(trouble.0));
        }
        let station = self.station.clone();
        match tokio::task::spawn_blocking(move || run_for_a_slice(&station, batch)).await {
            Ok(results) => (results, Rest::HandedBack),
            Err(error) => given_up(format!("the worker failed: {error}")),
        }
    }
}

fn run_for_a_slice(station: &Station, batch: Batch) -> Vec<TestResult> {
    let started = Instant::now();
    let due =
        |index: usize| !station.is_stopping() && (index == 0 || started.elapsed() < TIME_SLICE);
    let cases = batch
        .cases
        .into_iter()
        .enumerate()
        .take_while(|(index, _)| due(*index));
    let jobs = cases.map(|(_, case)| Job {
        task: batch.task.clone(),
        case,
    });
    jobs.map_while(|job| station.local.run(&job).ok()).collect()
}

impl Drop for Held {
    fn drop(&mut self) {
        self.keep_alive.abort();
    }
}
