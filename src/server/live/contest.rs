//! What lasts as long as the server does.

use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use tokio::sync::broadcast;

use super::board::BoardCache;
use super::passwords::Passwords;
use super::problems::Problems;
use super::queue::Queue;
use crate::catalog::Catalog;
use crate::contest::roster::Roster;
use crate::contest::timetable::Timetable;
use crate::judging::{Options, Session};
use crate::model::{Audience, Contest, Language, Silence};
use crate::server::data::{AccountId, DataFolder, Moment};
use crate::server::limits::Rate;
use crate::store::StoreError;
use crate::sync::lock;

/// What the command line has read and started.
pub struct Setup {
    pub catalog: Catalog,
    pub contest: Contest,
    pub roster: Roster,
    pub data: DataFolder,
    /// Cancelling it stops the server.
    pub session: Session,
    /// The tests whose data contestants see.
    pub feedback: Audience,
    /// Those that contestants may send.
    pub languages: Vec<Language>,
    /// How many submissions are being judged at a time. Their runs take turns in the judge's own queue.
    pub at_once: usize,
    /// Tells the one who runs the server of a failure.
    pub warn: fn(&str),
}

pub struct Live {
    pub setup: Setup,
    pub timetable: Timetable,
    /// It tells this contest's cookies from those of another on the same host.
    pub instance: String,
    pub queue: Queue,
    pub notices: broadcast::Sender<Notice>,
    /// Of submissions and trials together.
    pub(super) sending: Rate<AccountId>,
    pub(super) asking: Rate<AccountId>,
    pub(super) guesses: Mutex<Guesses>,
    pub(super) passwords: Passwords,
    /// The jury may have them read again.
    pub(super) problems: Mutex<Arc<Problems>>,
    /// For the jury, and for contestants while the standings are frozen.
    pub(super) boards: [BoardCache; 2],
    /// An empty folder in the cache, which is gone if the cache was deleted.
    pub(super) cache_canary: tempfile::TempDir,
}

/// The limits on wrong passwords for each account. All unknown logins count as the one account `None`.
pub(super) struct Guesses {
    pub from_address: Rate<(Option<AccountId>, IpAddr)>,
    /// One address alone can't reach it.
    pub from_anywhere: Rate<Option<AccountId>>,
}

/// Whose pages a change concerns, besides the jury's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    Everybody,
    Contestant(AccountId),
    OnlyJury,
}

pub fn now() -> Moment {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_millis() as Moment
}

impl Live {
    pub(super) fn new(
        setup: Setup,
        timetable: Timetable,
        instance: String,
        passwords: Passwords,
    ) -> Result<Self, StoreError> {
        Ok(Self {
            cache_canary: setup.session.store.scratch_folder()?,
            queue: Queue::new(setup.at_once / 2),
            notices: broadcast::Sender::new(1024),
            sending: Rate::new(60, Duration::from_secs(1)),
            asking: Rate::new(10, Duration::from_secs(10)),
            guesses: Mutex::new(Guesses {
                from_address: Rate::new(8, Duration::from_secs(15)),
                from_anywhere: Rate::new(100, Duration::from_secs(1)),
            }),
            problems: Mutex::default(),
            boards: Default::default(),
            setup,
            timetable,
            instance,
            passwords,
        })
    }

    pub fn problems(&self) -> Arc<Problems> {
        lock(&self.problems).clone()
    }

    pub fn language(&self, id: &str) -> Option<&Language> {
        self.setup.languages.iter().find(|known| known.id == id)
    }

    /// A session for one request to the judge, with the command's options as `change` leaves them.
    pub(super) fn session(&self, change: impl FnOnce(&mut Options)) -> Session {
        let main = &self.setup.session;
        let mut options = main.options.clone();
        change(&mut options);
        let mut session = Session::new(main.judge.clone(), options, Arc::new(Silence));
        session.cancellation = main.cancellation.clone();
        session
    }
}
