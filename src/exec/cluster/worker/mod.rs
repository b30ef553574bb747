//! `judge worker`: takes batches from the queues that it can serve, one for each free slot.

mod batch;
mod queues;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_nats::Subscriber;
use futures_util::StreamExt;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Semaphore, watch};

use super::link::Link;
use super::protocol::{Greeting, HELLO, Profile, VERSION, WAKE, encode};
use super::transfer::Transfer;
use super::{Address, Notify, runtime};
use crate::exec::{ExecError, Executor, Local};
use crate::store::Store;
use crate::text::{counted, one_line};
use batch::Held;
use queues::Queues;

/// On SIGTERM, running jobs get this long before they are handed back; handing back gets as long again.
const GRACE: Duration = Duration::from_secs(4);

pub struct Worker {
    pub local: Local,
    pub store: Arc<Store>,
    /// The default is the host's name and the process id.
    pub name: Option<String>,
    pub slots: usize,
    pub notify: Notify,
}

/// What the slots share.
struct Station {
    local: Local,
    link: Link,
    transfer: Transfer,
    profile: Profile,
    notify: Notify,
    stopping: watch::Sender<bool>,
}

pub(super) fn default_name() -> String {
    let system = rustix::system::uname();
    format!(
        "{}-{}",
        system.nodename().to_string_lossy(),
        std::process::id()
    )
}

impl Worker {
    /// Works until SIGTERM or Ctrl-C.
    pub fn serve(self, address: &Address) -> Result<(), ExecError> {
        let Self {
            local,
            store,
            name,
            slots,
            notify,
        } = self;
        let toolchains = local.toolchains();
        runtime()?.block_on(async {
            let link = Link::open(address, notify.clone()).await?;
            let profile = Profile {
                protocol: VERSION,
                name: one_line(name.unwrap_or_else(default_name)),
                id: link.fresh_id(),
                slots,
                isolation: local.isolation(),
                toolchains,
            };
            let transfer = Transfer::new(link.clone(), store);
            let stopping = watch::Sender::new(false);
            Arc::new(Station {
                local,
                link,
                transfer,
                profile,
                notify,
                stopping,
            })
            .serve()
            .await
        })
    }
}

impl Station {
    async fn serve(self: Arc<Self>) -> Result<(), ExecError> {
        let failed = |error: &dyn std::error::Error| {
            ExecError::Unavailable(format!("the worker can't start: {error}"))
        };
        let mut terminate = signal(SignalKind::terminate()).map_err(|e| failed(&e))?;
        let mut interrupt = signal(SignalKind::interrupt()).map_err(|e| failed(&e))?;
        let wakes = self
            .link
            .client
            .subscribe(WAKE)
            .await
            .map_err(|e| failed(&e))?;
        let hellos = self
            .link
            .client
            .subscribe(HELLO)
            .await
            .map_err(|e| failed(&e))?;
        self.link.client.flush().await.map_err(|e| failed(&e))?;
        let greeter = tokio::spawn(self.clone().answer_hellos(hellos));
        let mut work = tokio::spawn(self.clone().work(wakes));
        self.announce();
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = &mut work => return Err(ExecError::Unavailable("the worker stopped taking jobs".into())),
        }
        greeter.abort();
        self.stopping.send_replace(true);
        if tokio::time::timeout(GRACE, &mut work).await.is_err() {
            self.local.cancel();
            _ = tokio::time::timeout(GRACE, work).await;
        }
        (self.notify)("stopped");
        Ok(())
    }

    fn announce(&self) {
        let Profile {
            name,
            slots,
            isolation,
            toolchains,
            ..
        } = &self.profile;
        let languages: Vec<&str> = toolchains.keys().map(String::as_str).collect();
        (self.notify)(&format!(
            "worker {name} is ready at {}: {}, {} isolation; {}",
            self.link.address,
            counted(*slots, "slot"),
            isolation.name(),
            languages.join(", "),
        ));
    }

    async fn answer_hellos(self: Arc<Self>, mut hellos: Subscriber) {
        let mut strangers = HashSet::new();
        while let Some(hello) = hellos.next().await {
            if let Ok(Greeting { protocol, name }) = serde_json::from_slice(&hello.payload)
                && protocol != VERSION
                && strangers.insert(protocol)
            {
                let name = one_line(name);
                (self.notify)(&format!(
                    "grader {name} is refused: it speaks protocol {protocol}, and this worker {VERSION}"
                ));
            }
            if let Some(inbox) = hello.reply {
                _ = self
                    .link
                    .client
                    .publish(inbox, encode(&self.profile).into())
                    .await;
            }
        }
    }

    /// Ends when the worker is stopping and all its batches are settled.
    async fn work(self: Arc<Self>, wakes: Subscriber) {
        let slots = Arc::new(Semaphore::new(self.profile.slots));
        let all = self.profile.slots as u32;
        let mut queues = Queues::new(self.clone(), wakes);
        while let Ok(slot) = slots.clone().acquire_owned().await
            && let Some((queue, message)) = queues.next().await
        {
            let held = Held::new(self.clone(), queue, message);
            if held.was_lost_before() {
                // Alone, so that if it kills this worker too, no innocent job shares the blame.
                let _others = slots.acquire_many(all - 1).await;
                held.settle().await;
            } else {
                tokio::spawn(async move {
                    held.settle().await;
                    drop(slot);
                });
            }
        }
        _ = slots.acquire_many(all).await;
    }

    fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }
}
