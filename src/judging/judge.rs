//! What all requests share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::compile::Languages;
use crate::exec::Executor;
use crate::model::SubmissionId;
use crate::store::Store;

/// The long-lived judge. Any number of threads may submit requests to it.
pub struct Judge {
    pub store: Arc<Store>,
    pub languages: Arc<Languages>,
    pub executor: Box<dyn Executor>,
    submissions: AtomicUsize,
}

impl Judge {
    pub fn new(
        store: Arc<Store>,
        languages: Arc<Languages>,
        executor: Box<dyn Executor>,
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            languages,
            executor,
            submissions: AtomicUsize::new(0),
        })
    }

    pub(super) fn next_submission_id(&self) -> SubmissionId {
        SubmissionId(self.submissions.fetch_add(1, Ordering::Relaxed))
    }
}
