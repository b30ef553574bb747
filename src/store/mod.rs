//! Files, builds and results by content hash. Writes are atomic, and judges can share one store.

mod clean;
mod content;
mod files;
mod folders;
#[cfg(feature = "cluster")]
mod health;
mod kept_folder;
mod known;
mod lock;
mod notes;
mod pairs;
mod results;
mod temporary;
mod usage;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::model::Digest;
use crate::text::file::is_disk_full;
pub use content::Content;
pub use kept_folder::KeptFolder;
pub use known::{Stamp, stamp};

/// Names the store's layout. A store of another version lies beside this one, untouched.
const LAYOUT: &str = "v1";

/// How the message of [`StoreError::Full`] starts.
pub const DISK_FULL: &str = "the disk is full";

/// The cache folder, which holds files, builds and results by hash.
pub struct Store {
    root: PathBuf,
    known: known::KnownFiles,
    /// Tells pruning that the store is in use.
    lock: Option<lock::Hold>,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{DISK_FULL}: can't write {}; free some space, run `judge cache prune`, or point JUDGE_CACHE_DIR elsewhere", .0.display())]
    Full(PathBuf),
    #[error("can't use the cache at {}: {source}; JUDGE_CACHE_DIR chooses another place", path.display())]
    Cache { path: PathBuf, source: io::Error },
    #[cfg(feature = "server")]
    #[error("the cache at {} was deleted; start the server again", .0.display())]
    Deleted(PathBuf),
    /// One of the user's own files.
    #[error(transparent)]
    Input(#[from] crate::text::InputError),
    #[error("{} changed while it was being judged; run again", .0.display())]
    Changed(PathBuf),
    #[error("the file {0} is no longer in the cache; run again")]
    Missing(Digest),
}

impl StoreError {
    /// For `map_err` on work in the cache.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| match is_disk_full(&source) {
            true => Self::Full(path.into()),
            false => Self::Cache {
                path: path.into(),
                source,
            },
        }
    }
}

/// The kinds of thing in a store, a folder each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Files,
    Folders,
    Results,
    /// Work under way, which nothing refers to.
    Scratch,
}

impl Area {
    pub const ALL: [Self; 4] = [Self::Files, Self::Folders, Self::Results, Self::Scratch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Folders => "folders",
            Self::Results => "results",
            Self::Scratch => "scratch",
        }
    }
}

impl Store {
    /// `$JUDGE_CACHE_DIR`, else `$XDG_CACHE_HOME/judge`, else `~/.cache/judge`.
    pub fn default_location() -> Result<PathBuf, StoreError> {
        let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        set("JUDGE_CACHE_DIR")
            .map(PathBuf::from)
            .or_else(|| Some(Path::new(&set("XDG_CACHE_HOME")?).join("judge")))
            .or_else(|| Some(std::env::home_dir()?.join(".cache/judge")))
            .ok_or_else(|| StoreError::Cache {
                path: "~/.cache/judge".into(),
                source: io::Error::other("there is no home folder"),
            })
    }

    pub fn open(location: &Path) -> Result<Self, StoreError> {
        for area in Area::ALL {
            let folder = location.join(LAYOUT).join(area.name());
            fs::create_dir_all(folder).map_err(StoreError::at(location))?;
        }
        Ok(Self {
            root: location.canonicalize().map_err(StoreError::at(location))?,
            known: known::KnownFiles::default(),
            lock: lock::hold(&location.join(LAYOUT)).ok(),
        })
    }

    pub fn location(&self) -> &Path {
        &self.root
    }

    pub fn area(&self, area: Area) -> PathBuf {
        self.root.join(LAYOUT).join(area.name())
    }

    fn entry(&self, area: Area, key: Digest) -> PathBuf {
        self.area(area).join(key.to_string())
    }

    /// A folder that is deleted when dropped.
    pub fn scratch_folder(&self) -> Result<tempfile::TempDir, StoreError> {
        let scratch = self.area(Area::Scratch);
        tempfile::tempdir_in(&scratch).map_err(StoreError::at(&scratch))
    }

    /// Fails if an area was deleted. `canary` is a scratch folder, whose loss shows even if another judge made the areas again.
    #[cfg(feature = "server")]
    pub fn require_undeleted(&self, canary: &Path) -> Result<(), StoreError> {
        match canary.exists() && Area::ALL.iter().all(|area| self.area(*area).exists()) {
            true => Ok(()),
            false => Err(StoreError::Deleted(self.root.clone())),
        }
    }
}

/// Marks an entry as used, for pruning. A read-only entry is simply pruned sooner.
fn touch(file: &fs::File) {
    _ = file.set_modified(std::time::SystemTime::now());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_of_a_version_1_store_is_read() {
        let fixture =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/compatibility/1/store");
        let copy = tempfile::tempdir().unwrap();
        let mut cp = std::process::Command::new("cp");
        let copied = cp.arg("-rT").arg(&fixture).arg(copy.path()).status();
        assert!(copied.unwrap().success());
        let store = Store::open(copy.path()).unwrap();
        let keys = |area: &str| {
            let entries = fs::read_dir(fixture.join("v1").join(area)).unwrap();
            let names = entries.map(|entry| entry.unwrap().file_name());
            names.map(|name| name.to_str().unwrap().parse::<Digest>().unwrap())
        };
        assert_eq!(keys("files").filter(|key| store.contains(*key)).count(), 6);
        let folders = keys("folders").filter_map(|key| store.folder(key));
        assert_eq!(folders.count(), 5);
        let logs = keys("results").map(|key| store.load_results(key));
        let results = Vec::from_iter(logs.flat_map(|log| log.into_values()));
        assert_eq!(results.len(), 31);
        let evidence = results.iter().filter_map(|result| result.evidence());
        assert_eq!(evidence.count(), 3);
        let pairs = |result| store.pairs_of(result).unwrap().len();
        assert_eq!(results.iter().map(pairs).sum::<usize>(), 5);
    }
}
