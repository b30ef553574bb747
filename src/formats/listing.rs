//! The files under a folder, within limits and whatever links it holds.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::text::InputError;

const MOST_ENTRIES: usize = 500_000;
pub const DEEPEST: usize = 32;

pub struct Listed {
    /// Relative, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
}

/// Everything but folders, by name. Pipes and dangling links are listed, so that a test is never lost unnoticed.
pub fn files_under(folder: &Path) -> Result<Vec<Listed>, InputError> {
    if !folder.is_dir() {
        return Err(InputError::new(folder, "no such folder"));
    }
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let wanted = |entry: &DirEntry| entry.depth() == 0 || !is_litter(entry.path());
    let mut files = Vec::new();
    for (count, entry) in walk.filter_entry(wanted).enumerate() {
        if count > MOST_ENTRIES {
            let cause = format!("it holds over {MOST_ENTRIES} files and folders");
            return Err(InputError::new(folder, cause));
        }
        let path = match entry {
            Ok(entry) if entry.depth() > DEEPEST => {
                let cause = format!("folders are nested over {DEEPEST} deep");
                return Err(InputError::new(entry.path(), cause));
            }
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                // A link to a folder that is being listed already.
                (_, None) => continue,
                (path, _) if is_litter(path) && path != folder => continue,
                (path, _) if path.is_symlink() && !path.is_dir() => path.to_owned(),
                (path, Some(cause)) => return Err(InputError::unreadable(path, cause)),
            },
        };
        let name = relative(folder, &path);
        files.push(Listed { name, path });
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// What file managers, editors and interpreters leave behind.
fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

pub fn relative(folder: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(folder).unwrap_or(path);
    inner.to_string_lossy().into_owned()
}

/// Refuses what reading would fail or block on.
pub fn require_file(path: &Path) -> Result<(), InputError> {
    let cause = match path.metadata() {
        Ok(metadata) if metadata.is_file() => return Ok(()),
        Ok(_) => "this is not a regular file",
        Err(_) if path.is_symlink() => "this link leads to no file",
        Err(error) => return Err(InputError::unreadable(path, &error)),
    };
    Err(InputError::new(path, cause))
}
