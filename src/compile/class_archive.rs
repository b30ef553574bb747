//! An archive of Java's own classes, ready to be mapped into memory, with which each build and run starts sooner.
//!
//! Java comes with one, which lacks `Scanner` and all that it needs. No source has a part in ours.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::names::file_name;
use super::toolchain::Installed;
use super::unpack::placed;
use crate::model::{Digest, Program};
use crate::sandbox::{Placed, RunRequest};
use crate::sync::lock;

/// As the script names it.
const ARCHIVE: &str = "classes.jsa";
pub const FILES: [(&str, &str); 2] = [
    ("archive.sh", include_str!("support/archive_classes.sh")),
    (
        "common_classes.java",
        include_str!("support/common_classes.java"),
    ),
];

/// Each Java's archive, by its key in the store.
#[derive(Default)]
pub struct ClassArchives(Mutex<HashMap<Digest, ClassArchive>>);

/// An archive that may still be in the making, or may never come.
#[derive(Clone, Debug, Default)]
pub struct ClassArchive(Arc<OnceLock<Made>>);

#[derive(Debug)]
struct Made {
    file: String,
    /// The toolchain's folders and the archive's.
    readable: Vec<PathBuf>,
}

impl ClassArchives {
    /// The first caller gets the archive's folder from `make`. Nobody waits for it: what starts meanwhile goes without.
    pub fn get(
        &self,
        key: Digest,
        installed: &Installed,
        make: impl FnOnce() -> Option<PathBuf>,
    ) -> ClassArchive {
        let archive = match lock(&self.0).entry(key) {
            Entry::Occupied(known) => return known.get().clone(),
            Entry::Vacant(new) => new.insert(ClassArchive::default()).clone(),
        };
        if let Some(folder) = make()
            && let Some(file) = folder.join(ARCHIVE).to_str()
            // Java would take a colon for a separator.
            && !file.contains(':')
        {
            archive.0.get_or_init(|| Made {
                file: file.to_owned(),
                readable: [&installed.readable[..], &[folder]].concat(),
            });
        }
        archive
    }
}

impl ClassArchive {
    /// Has a run of `java` or `javac` use the archive, if it is there.
    pub fn apply_to<'a>(&'a self, request: &mut RunRequest<'a>) {
        // An old Java leaves no file, and the cache may have been pruned.
        let is_there = |made: &&Made| std::fs::exists(&made.file).unwrap_or(false);
        let Some(made) = self.0.get().filter(is_there) else {
            return;
        };
        let prefix = match request.command.first().map(|tool| file_name(tool)) {
            Some("java") => "",
            Some("javac") => "-J",
            _ => return,
        };
        let options = options_for(&made.file).map(|option| format!("{prefix}{option}"));
        request.command.splice(1..1, options);
        request.readable = &made.readable;
    }
}

pub fn serves(program: &Program) -> bool {
    program.language == "java" && program.recipe.run[0] == "java"
}

/// The command and the files that leave the archive in the working folder, if this Java can use one.
pub fn recipe() -> (Vec<String>, Vec<Placed<'static>>) {
    let mut command = vec!["/bin/sh".into(), FILES[0].0.into()];
    command.extend(options_for(ARCHIVE));
    let files = FILES.map(|(name, text)| placed(name, text.as_bytes()));
    (command, files.into())
}

fn options_for(path: &str) -> [String; 4] {
    [
        format!("-XX:SharedArchiveFile={path}"),
        // Moving the archive to a random address would touch all of it.
        "-XX:+UnlockDiagnosticVMOptions".into(),
        "-XX:ArchiveRelocationMode=0".into(),
        // A complaint about the archive would go to stdout.
        "-Xlog:cds*=off".into(),
    ]
}
