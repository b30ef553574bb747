//! A folder of the store that stays in use. A user or a cleaner may delete its files at any time.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Tells a file from one that was made again in its place, which may well get the same inode.
type Identity = (u64, Option<SystemTime>);

#[derive(Clone, Debug)]
pub struct KeptFolder {
    pub path: PathBuf,
    /// Whether a file that was replaced counts as kept.
    pub is_writable: bool,
    /// By their names inside it.
    files: Vec<(PathBuf, Identity)>,
}

impl KeptFolder {
    pub(super) fn at(path: PathBuf) -> io::Result<Self> {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&path) {
            let entry = entry?;
            if !entry.file_type().is_dir()
                && let Ok(name) = entry.path().strip_prefix(&path)
            {
                files.push((name.to_owned(), identity(entry.path())?));
            }
        }
        files.shrink_to_fit();
        Ok(Self {
            path,
            is_writable: false,
            files,
        })
    }

    /// The path of this file, if the folder had it when it was found.
    pub fn file(&self, wanted: &str) -> Option<PathBuf> {
        let mut names = self.files.iter().map(|(name, _)| name);
        Some(self.path.join(names.find(|name| *name == wanted)?))
    }

    /// Whether it has kept all its files since it was found.
    pub fn is_whole(&self) -> bool {
        let is_kept = |(name, found): &(PathBuf, Identity)| {
            identity(&self.path.join(name)).is_ok_and(|now| self.is_writable || now == *found)
        };
        match self.files.is_empty() {
            true => self.path.exists(),
            false => self.files.iter().all(is_kept),
        }
    }
}

fn identity(file: &Path) -> io::Result<Identity> {
    let metadata = file.symlink_metadata()?;
    Ok((metadata.ino(), metadata.created().ok()))
}
