//! A program that is ready to run.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::class_archive::ClassArchive;
use super::command::Placeholders;
use super::names::file_name;
use super::toolchain::Installed;
use super::unpack::placed;
use crate::model::{Digest, Program, Recipe};
use crate::sandbox::{Limits, PROGRAM_FOLDER, RunRequest, WORK_FOLDER};
use crate::store::KeptFolder;
use crate::text::units::MIB;

/// How much of each end of stderr is searched.
const WINDOW: u64 = 1 << 16;

/// A program that is ready to run in the sandbox.
#[derive(Debug)]
pub struct Built {
    pub(super) program: Program,
    pub(super) installed: Arc<Installed>,
    pub(super) folder: KeptFolder,
    pub(super) class_archive: Option<ClassArchive>,
    /// The contents of the program's working files, in their order.
    pub(super) working_files: Vec<Arc<[u8]>>,
}

impl Built {
    /// A run with only the program's own files and an empty stdin. Callers append arguments.
    pub fn request(&self, limits: Limits) -> RunRequest<'_> {
        self.request_by(&self.program.recipe.run, limits)
    }

    /// The same, with the runtime set to collect garbage early.
    pub fn thrifty_request(&self, limits: Limits) -> RunRequest<'_> {
        let Recipe { run, runtime, .. } = &self.program.recipe;
        let (options, last) = run.split_at(run.len().saturating_sub(1));
        let command = [options, &runtime.thrifty_options, last].concat();
        let mut request = self.request_by(&command, limits);
        let variables = self.context(limits).variables(&runtime.thrifty_env);
        request.env.extend(variables);
        request
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Whether the cache has kept all that it runs with.
    pub fn is_whole(&self) -> bool {
        let mut archive = self.class_archive.iter();
        self.folder.is_whole() && archive.all(|archive| archive.folder.is_whole())
    }

    /// Has Python's `input` print no prompts, and forgive a last wait for Enter.
    pub fn forgive_input(request: &mut RunRequest) {
        request.env.push(("JUDGE_LENIENT".into(), "1".into()));
    }

    /// The sources in the folder that it starts from, by their names there.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, Digest)> {
        let Program {
            files,
            sources,
            entry,
            ..
        } = &self.program;
        let sources = files.iter().filter(|(name, _)| sources.contains(name));
        sources.filter_map(|(name, digest)| {
            let inside = name.strip_prefix(entry.strip_suffix(file_name(entry))?)?;
            Some((inside, *digest))
        })
    }

    /// Starts the copy of its script that the caller has put in the working folder.
    pub fn start_in_working_folder(&self, request: &mut RunRequest) {
        let entry = &self.program.entry;
        let usual = format!("{PROGRAM_FOLDER}/{entry}");
        for word in request.command.iter_mut().filter(|word| **word == usual) {
            *word = format!("{WORK_FOLDER}/{}", file_name(entry));
        }
    }

    fn request_by(&self, command: &[String], limits: Limits) -> RunRequest<'_> {
        let mut request = self
            .context(limits)
            .request(command, Some(&self.folder.path));
        if let Some(archive) = &self.class_archive {
            archive.apply_to(&mut request);
        }
        let own = self.program.recipe.runtime.own_mib.saturating_mul(MIB);
        request.limits.memory = limits.memory.saturating_add(own);
        let files = self.program.working_files.iter().zip(&self.working_files);
        request.files = files
            .map(|((name, _), bytes)| placed(name, bytes))
            .collect();
        request
    }

    fn context(&self, limits: Limits) -> Placeholders<'_> {
        Placeholders {
            program: &self.program,
            installed: &self.installed,
            limits,
            builds: false,
            flags: &self.program.recipe.flags,
        }
    }

    /// Whether a run's stderr says that its heap was exhausted or that it was refused memory.
    pub fn ran_out_of_memory(&self, stderr: &File) -> bool {
        says_any(stderr, &self.program.recipe.out_of_memory)
    }

    /// Whether a run's stderr says that one of its threads died.
    pub fn lost_a_thread(&self, stderr: &File) -> bool {
        says_any(stderr, &self.program.recipe.runtime.thread_death)
    }
}

/// The offset of the file stays.
fn says_any(stderr: &File, texts: &[String]) -> bool {
    if texts.is_empty() {
        return false;
    }
    let size = stderr.metadata().map_or(0, |file| file.len());
    let says_so = |offset| {
        let said = window(stderr, offset);
        let has = |text: &String| memchr::memmem::find(&said, text.as_bytes()).is_some();
        texts.iter().any(has)
    };
    size > 0 && (says_so(0) || says_so(size.saturating_sub(WINDOW)))
}

pub(super) fn window(file: &File, offset: u64) -> Vec<u8> {
    let mut bytes = vec![0; WINDOW as usize];
    let read = file.read_at(&mut bytes, offset).unwrap_or(0);
    bytes.truncate(read);
    bytes
}
