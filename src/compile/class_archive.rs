//! An archive of Java's own classes, ready to be mapped into memory, with which each build and run starts sooner.
//!
//! Java comes with one, which lacks `Scanner` and all that it needs. No source has a part in ours.
//! An archive changes the hash codes that objects get, so either all runs on a machine have it or none does.

use std::path::PathBuf;

use super::names::file_name;
use super::toolchain::Installed;
use super::unpack::placed;
use crate::model::Program;
use crate::sandbox::{Placed, RunRequest};
use crate::store::KeptFolder;

/// As the script names it.
const ARCHIVE: &str = "classes.jsa";
pub const FILES: [(&str, &str); 2] = [
    ("archive.sh", include_str!("support/archive_classes.sh")),
    (
        "common_classes.java",
        include_str!("support/common_classes.java"),
    ),
];

#[derive(Debug)]
pub struct ClassArchive {
    pub folder: KeptFolder,
    file: String,
    /// The toolchain's folders and the archive's.
    readable: Vec<PathBuf>,
}

impl ClassArchive {
    /// The archive in `folder`, if it has one. Java would take a colon in its path for a separator.
    pub fn find(folder: KeptFolder, installed: &Installed) -> Option<Self> {
        let file = folder.file(ARCHIVE)?;
        Some(Self {
            file: file.to_str().filter(|file| !file.contains(':'))?.to_owned(),
            readable: [&installed.readable[..], std::slice::from_ref(&folder.path)].concat(),
            folder,
        })
    }

    /// Has a run of `java` or `javac` use it.
    pub fn apply_to<'a>(&'a self, request: &mut RunRequest<'a>) {
        let prefix = match request.command.first().map(|tool| file_name(tool)) {
            Some("java") => "",
            Some("javac") => "-J",
            _ => return,
        };
        let options = options_for(&self.file).map(|option| format!("{prefix}{option}"));
        request.command.splice(1..1, options);
        request.readable = &self.readable;
    }
}

pub fn serves(program: &Program) -> bool {
    program.language == "java" && program.recipe.run[0] == "java"
}

/// The command and the files that leave the archive in the working folder. It fails if this Java can't use one.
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
