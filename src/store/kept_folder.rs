//! A folder in the store that is in use for long. A user or a cleaner may delete its files at any time.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::store::StoreError;

#[derive(Clone, Debug)]
pub struct KeptFolder {
    pub path: PathBuf,
    /// By their names inside it. The time tells a file from one that was made again in its place.
    files: Vec<(PathBuf, SystemTime)>,
}

impl KeptFolder {
    pub fn at(path: PathBuf) -> Result<Self, StoreError> {
        let files = files_in(&path).map_err(StoreError::at(&path))?;
        Ok(Self { path, files })
    }

    /// The path of this file, if the folder had it when it was found.
    pub fn file(&self, wanted: &str) -> Option<PathBuf> {
        let mut names = self.files.iter().map(|(name, _)| name);
        Some(self.path.join(names.find(|name| *name == wanted)?))
    }

    /// Whether it has kept all its files since it was found.
    pub fn is_whole(&self) -> bool {
        let is_kept = |(name, time): &(PathBuf, SystemTime)| {
            written_at(&self.path.join(name)).is_ok_and(|now| now == *time)
        };
        self.path.exists() && self.files.iter().all(is_kept)
    }
}

fn files_in(folder: &Path) -> std::io::Result<Vec<(PathBuf, SystemTime)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if let (false, Ok(name)) = (
            entry.file_type().is_dir(),
            entry.path().strip_prefix(folder),
        ) {
            files.push((name.to_owned(), written_at(entry.path())?));
        }
    }
    files.shrink_to_fit();
    Ok(files)
}

fn written_at(file: &Path) -> std::io::Result<SystemTime> {
    file.symlink_metadata()?.modified()
}
