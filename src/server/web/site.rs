//! What all requests share.

use std::net::IpAddr;
use std::sync::Arc;

use axum::http::{HeaderMap, header};
use tokio::sync::{Semaphore, oneshot, watch};

use crate::model::PageLanguage;
use crate::report::Words;
use crate::server::data::AccountId;
use crate::server::limits::Seats;
use crate::server::live::Live;
use crate::server::refusal::{Answer, Refusal};

pub const LANGUAGE_COOKIE: &str = "judge-language";
/// Of one account's work that is being received.
const MOST_BYTES_IN_FLIGHT: usize = 64 << 20;

pub struct Site {
    pub live: Arc<Live>,
    /// Pages are made a few at a time, so that a crowd of readers can't keep a submission waiting.
    pub readers: Arc<Semaphore>,
    /// Event streams that stay open.
    pub streams: Seats<Sender>,
    /// Requests whose bodies are in memory.
    pub posts: Seats<Sender>,
    pub is_stopping: watch::Sender<bool>,
}

/// Whom a limit counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sender {
    Account(AccountId),
    Public(IpAddr),
}

/// The address that a request's connection came from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

impl Site {
    pub fn new(live: Arc<Live>) -> Self {
        Self {
            posts: Seats::new((MOST_BYTES_IN_FLIGHT / live.largest_work()).min(16)),
            live,
            readers: Semaphore::new(4).into(),
            streams: Seats::new(32),
            is_stopping: watch::Sender::new(false),
        }
    }

    /// Ends once the server is stopping.
    pub fn stopped(&self) -> impl Future<Output = ()> + use<> {
        let mut is_stopping = self.is_stopping.subscribe();
        async move { _ = is_stopping.wait_for(|is_stopping| *is_stopping).await }
    }

    /// Runs work that waits for the disk, or computes for long, off the threads that serve connections.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Live) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (live, (sender, answer)) = (self.live.clone(), oneshot::channel());
        // With one type for all callers, the code of a task is compiled once.
        let task: Box<dyn FnOnce() + Send> = Box::new(move || _ = sender.send(work(&live)));
        let ended = tokio::task::spawn_blocking(task).await;
        ended.map_err(Refusal::failure)?;
        answer.await.map_err(Refusal::failure)?
    }

    /// Browsers send a host's cookies to all of its ports, so each contest's has a name of its own.
    pub fn session_cookie(&self) -> String {
        format!("judge-{}", self.live.instance)
    }

    /// In the language that the visitor chose, or else the contest's.
    pub fn words(&self, headers: &HeaderMap) -> &'static Words {
        Words::of(match cookie(headers, LANGUAGE_COOKIE) {
            Some("en") => PageLanguage::English,
            Some("ru") => PageLanguage::Russian,
            _ => self.live.setup.contest.language,
        })
    }
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).iter();
    let pairs = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
    pairs
        .find(|(known, _)| *known == name)
        .map(|(_, value)| value)
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
