//! The connection to the server, and the streams that judges share there.

use std::fmt::Display;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::{self, Context, stream};
use async_nats::{Client, ConnectError, ConnectErrorKind, Event, HeaderMap, header};

use super::protocol::{JOBS, Queue, REPLIES, SILENCE, reply_subject};
use super::{Address, Notify};
use crate::exec::ExecError;
use crate::model::Digest;

const JOB_STREAM: &str = "JUDGE_JOBS";
const REPLY_STREAM: &str = "JUDGE_REPLIES";
const BUCKET: &str = "judge-files";

const HOUR: Duration = Duration::from_secs(3600);
const MESSAGE_LIFE: Duration = HOUR.saturating_mul(24);
const FILE_LIFE: Duration = HOUR.saturating_mul(7 * 24);

/// What went wrong with one request. It may work when tried again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Trouble(pub String);

impl Trouble {
    pub fn from(error: impl Display) -> Self {
        Self(error.to_string())
    }
}

#[derive(Clone)]
pub struct Link {
    pub client: Client,
    pub address: String,
    jetstream: Context,
}

impl Link {
    pub async fn open(address: &Address, notify: Notify) -> Result<Self, ExecError> {
        let shown = address.to_string();
        let lost = format!("lost the connection to {shown}; trying again");
        let on_event = move |event| {
            if matches!(event, Event::Disconnected) {
                notify(&lost);
            }
            std::future::ready(())
        };
        let options = address.options().map_err(ExecError::Unavailable)?;
        let options = options
            .name("judge")
            .connection_timeout(Duration::from_secs(4))
            .ping_interval(Duration::from_secs(10))
            .reconnect_delay_callback(|attempts| {
                Duration::from_millis(100) * attempts.saturating_sub(1).min(10) as u32
            })
            .event_callback(on_event);
        let client = options.connect(address.servers()).await;
        let client = client.map_err(|error| ExecError::Unavailable(refusal(&shown, &error)))?;
        if !client.server_info().jetstream {
            let advice = "start it as `nats-server -js`";
            return Err(ExecError::Unavailable(format!(
                "the server at {shown} has no JetStream; {advice}"
            )));
        }
        let link = Self {
            jetstream: jetstream::new(client.clone()),
            client,
            address: shown,
        };
        link.create_streams().await.map_err(|trouble| {
            let advice = "the account needs JetStream, and leave to use judge.> and $JS.> and $O.judge-files.>";
            ExecError::Unavailable(format!("can't use JetStream at {}: {trouble}; {advice}", link.address))
        })?;
        Ok(link)
    }

    /// Changes when the connection has been made anew, after which the server may have lost anything.
    pub fn connections(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// Streams that exist are left as they are, so that an administrator can tune them.
    pub async fn create_streams(&self) -> Result<(), Trouble> {
        for (name, subjects) in [(JOB_STREAM, JOBS), (REPLY_STREAM, REPLIES)] {
            let config = stream::Config {
                name: name.into(),
                subjects: vec![format!("{subjects}.*")],
                retention: stream::RetentionPolicy::WorkQueue,
                max_age: MESSAGE_LIFE,
                ..Default::default()
            };
            self.jetstream
                .get_or_create_stream(config)
                .await
                .map_err(Trouble::from)?;
        }
        if self.files().await.is_err() {
            let config = object_store::Config {
                bucket: BUCKET.into(),
                max_age: FILE_LIFE,
                ..Default::default()
            };
            self.jetstream
                .create_object_store(config)
                .await
                .map_err(Trouble::from)?;
        }
        Ok(())
    }

    pub async fn files(&self) -> Result<ObjectStore, Trouble> {
        self.jetstream
            .get_object_store(BUCKET)
            .await
            .map_err(Trouble::from)
    }

    pub async fn job_consumer(&self, queue: &Queue) -> Result<PullConsumer, Trouble> {
        self.consumer(JOB_STREAM, queue.name(), queue.subject(), MESSAGE_LIFE)
            .await
    }

    pub async fn reply_consumer(&self, grader: Digest) -> Result<PullConsumer, Trouble> {
        let name = format!("{:.24}", grader.to_string());
        self.consumer(REPLY_STREAM, name, reply_subject(grader), HOUR / 12)
            .await
    }

    async fn consumer(
        &self,
        stream: &str,
        name: String,
        subject: String,
        life: Duration,
    ) -> Result<PullConsumer, Trouble> {
        let config = pull::Config {
            durable_name: Some(name.clone()),
            filter_subject: subject,
            ack_wait: SILENCE,
            max_ack_pending: -1,
            inactive_threshold: life,
            ..Default::default()
        };
        let stream = self
            .jetstream
            .get_stream_no_info(stream)
            .await
            .map_err(Trouble::from)?;
        match stream.get_or_create_consumer(&name, config).await {
            Ok(consumer) => Ok(consumer),
            // Another judge may have made it in between.
            Err(error) => stream
                .get_consumer(&name)
                .await
                .map_err(|_| Trouble::from(error)),
        }
    }

    /// Returns once the server has stored the message. It drops a recent message's twin by `id`.
    pub async fn store(
        &self,
        subject: String,
        id: Option<String>,
        payload: Vec<u8>,
    ) -> Result<(), Trouble> {
        let mut headers = HeaderMap::new();
        if let Some(id) = id {
            headers.insert(header::NATS_MESSAGE_ID, id);
        }
        let sent = self
            .jetstream
            .publish_with_headers(subject, headers, payload.into())
            .await;
        sent.map_err(Trouble::from)?
            .await
            .map(drop)
            .map_err(Trouble::from)
    }

    /// Differs from that of every other process.
    pub fn fresh_id(&self) -> Digest {
        Digest::of(self.client.new_inbox().as_bytes())
    }
}

fn refusal(address: &str, error: &ConnectError) -> String {
    let is_tls = error.kind() == ConnectErrorKind::Tls || error.to_string().contains("certificate");
    match error.kind() {
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => format!(
            "the server at {address} refused the credentials; set NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS"
        ),
        _ if is_tls => format!(
            "TLS with {address} failed: {error}; NATS_CA names the authority's certificate, and NATS_CERT and NATS_KEY this machine's"
        ),
        _ => format!(
            "no NATS server answers at {address}: {error}; start one with `nats-server -js`, and check the host, port and firewall"
        ),
    }
}
