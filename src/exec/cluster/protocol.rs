//! The messages between graders and workers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Case, Digest, Isolation, Task, TestResult};

/// Raised whenever a message below, a `Job` or a `TestResult` changes its shape or meaning.
pub const VERSION: u32 = 1;

/// A grader's [`Greeting`]; every worker answers with its [`Profile`].
pub const HELLO: &str = "judge.hello";
/// A [`Queue`] that has work. Workers look only at the queues that they have heard of lately.
pub const WAKE: &str = "judge.wake";
pub const JOBS: &str = "judge.jobs";
pub const REPLIES: &str = "judge.replies";

/// A batch that a worker has been silent about for this long goes to another.
pub const SILENCE: Duration = Duration::from_secs(6);
/// A worker starts no further job of a batch after this long, so that slow jobs spread over all workers.
pub const TIME_SLICE: Duration = Duration::from_millis(100);

/// What every version says in a hello and in its answer.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Profile {
    pub protocol: u32,
    pub name: String,
    /// Tells apart workers of one name.
    pub id: Digest,
    pub slots: usize,
    pub isolation: Isolation,
    /// By language id: stands for the toolchain, the isolation and the judge's build.
    pub toolchains: BTreeMap<String, Digest>,
}

/// The jobs that need the same of a worker. Each queue has its own consumer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Queue {
    pub protocol: u32,
    /// At least this.
    pub isolation: Isolation,
    /// The solution's, and those of the jury programs.
    pub languages: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub grader: Digest,
    pub number: u64,
    pub task: Arc<Task>,
    pub cases: Vec<Arc<Case>>,
    pub enclosed: Enclosed,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    /// The batch's.
    pub number: u64,
    /// Of its first cases.
    pub results: Vec<TestResult>,
    pub rest: Rest,
    /// See [`Profile::environment`].
    pub environment: Option<Digest>,
    pub enclosed: Enclosed,
}

/// Why the other cases of a batch have no result.
#[derive(Serialize, Deserialize)]
pub enum Rest {
    HandedBack,
    /// A worker died holding them, so each must travel alone.
    Suspected,
    /// Their files could not be had.
    Undelivered(String),
}

/// Texts too small to be worth a request to the object store, by hash.
pub type Enclosed = BTreeMap<Digest, String>;

impl Queue {
    pub fn of(task: &Task, isolation: Isolation) -> Self {
        let languages = task
            .programs()
            .into_iter()
            .map(|program| program.language.clone());
        Self {
            protocol: VERSION,
            isolation,
            languages: languages.collect(),
        }
    }

    /// Of its consumer. The words are for people; the hash keeps queues apart.
    pub fn name(&self) -> String {
        let words = self
            .languages
            .iter()
            .flat_map(|id| id.chars().filter(char::is_ascii_alphanumeric).chain(['-']));
        let words: String = words.take(32).collect();
        format!("{words}{:.12}", Digest::of_value(self).to_string())
    }

    pub fn subject(&self) -> String {
        format!("{JOBS}.{}", self.name())
    }
}

impl Profile {
    /// Stands for all on this worker that could change a result; `None` if it can't serve the queue.
    pub fn environment(&self, queue: &Queue) -> Option<Digest> {
        if queue.protocol != self.protocol || self.isolation < queue.isolation {
            return None;
        }
        let toolchains = queue.languages.iter().map(|id| self.toolchains.get(id));
        Some(Digest::of_value(&toolchains.collect::<Option<Vec<_>>>()?))
    }
}

pub fn reply_subject(grader: Digest) -> String {
    format!("{REPLIES}.{grader}")
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have only string keys")
}
