//! Finding the next batch. A worker asks for one only when it has a free slot, so none waits in it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::{FutureExt, StreamExt};
use tokio::time::timeout;

use super::Station;
use crate::exec::cluster::protocol::Queue;

/// A queue whose graders have been silent for this long is no longer asked.
const INTEREST: Duration = Duration::from_secs(15);
const REQUEST: Duration = Duration::from_secs(3);

pub struct Queues {
    station: Arc<Station>,
    wakes: Subscriber,
    /// Asked in turn, so that none starves.
    known: VecDeque<Known>,
}

struct Known {
    queue: Queue,
    consumer: Option<PullConsumer>,
    heard: Instant,
}

impl Queues {
    pub fn new(station: Arc<Station>, wakes: Subscriber) -> Self {
        Self {
            station,
            wakes,
            known: VecDeque::new(),
        }
    }

    /// `None` once the worker is stopping.
    pub async fn next(&mut self) -> Option<(Queue, Message)> {
        let mut stopping = self.station.stopping.subscribe();
        while !self.station.is_stopping() {
            while let Some(Some(wake)) = self.wakes.next().now_or_never() {
                self.hear(&wake.payload);
            }
            if let Some(found) = self.ask_each().await {
                return Some(found);
            }
            tokio::select! {
                wake = self.wakes.next() => self.hear(&wake?.payload),
                _ = stopping.wait_for(|stopping| *stopping) => {}
            }
        }
        None
    }

    fn hear(&mut self, wake: &[u8]) {
        let Ok(queue) = serde_json::from_slice::<Queue>(wake) else {
            return;
        };
        let heard = Instant::now();
        if let Some(known) = self.known.iter_mut().find(|known| known.queue == queue) {
            known.heard = heard;
        } else if self.station.profile.environment(&queue).is_some() {
            self.known.push_front(Known {
                queue,
                consumer: None,
                heard,
            });
        }
    }

    async fn ask_each(&mut self) -> Option<(Queue, Message)> {
        self.known.retain(|known| known.heard.elapsed() < INTEREST);
        for _ in 0..self.known.len() {
            self.known.rotate_left(1);
            let known = self
                .known
                .back_mut()
                .filter(|_| self.station.link.is_connected())?;
            match timeout(REQUEST, ask(&self.station, known)).await {
                Ok(Ok(Some(message))) => return Some((known.queue.clone(), message)),
                Ok(Ok(None)) => {}
                // A restarted server may have lost it.
                _ => known.consumer = None,
            }
        }
        None
    }
}

async fn ask(station: &Station, known: &mut Known) -> Result<Option<Message>, async_nats::Error> {
    let consumer = match &mut known.consumer {
        Some(consumer) => consumer,
        none => none.insert(station.link.job_consumer(&known.queue).await?),
    };
    consumer
        .fetch()
        .max_messages(1)
        .messages()
        .await?
        .next()
        .await
        .transpose()
}
