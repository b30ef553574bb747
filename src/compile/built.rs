//! A program that is ready to run.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::command::Context;
use super::toolchain::Installed;
use crate::model::Program;
use crate::sandbox::{Finished, Limits, Outcome, Request};

/// How much of each end of stderr is searched.
const WINDOW: u64 = 1 << 16;

#[derive(Debug)]
pub struct Built {
    pub(super) program: Program,
    pub(super) installed: Arc<Installed>,
    pub(super) folder: PathBuf,
}

impl Built {
    /// A run with no files and an empty stdin. Callers append arguments.
    pub fn request(&self, limits: Limits) -> Request<'_> {
        let context = Context {
            program: &self.program,
            installed: &self.installed,
            limits,
            builds: false,
            flags: &self.program.recipe.flags,
        };
        context.request(&self.program.recipe.run, Some(&self.folder))
    }

    /// Whether a failed run had exhausted its heap or been refused memory. The offset of stderr stays.
    pub fn ran_out_of_memory(&self, finished: &Finished) -> bool {
        let failed = matches!(
            finished.outcome,
            Outcome::Exited(1..) | Outcome::Signalled(_)
        );
        let texts = &self.program.recipe.out_of_memory;
        let size = || finished.stderr.metadata().map_or(0, |file| file.len());
        let says_so = |offset| {
            let said = window(&finished.stderr, offset);
            texts
                .iter()
                .any(|text| memchr::memmem::find(&said, text.as_bytes()).is_some())
        };
        failed && (says_so(0) || says_so(size().saturating_sub(WINDOW)))
    }
}

pub(super) fn window(file: &File, offset: u64) -> Vec<u8> {
    let mut bytes = vec![0; WINDOW as usize];
    let read = file.read_at(&mut bytes, offset).unwrap_or(0);
    bytes.truncate(read);
    bytes
}
