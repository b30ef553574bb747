//! The files under a folder, within limits and whatever links it holds.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::text::units::MIB;
use crate::text::{InputError, read_text};

const MOST_ENTRIES: usize = 500_000;
const DEEPEST: usize = 32;
/// Of a descriptor or a source.
pub const LARGEST_TEXT: u64 = 8 * MIB;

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
            return Err(too_many(folder));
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

/// The files and folders directly in `folder`, by name; none if it is missing.
pub fn entries_of(folder: &Path) -> Result<Vec<Listed>, InputError> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let unreadable = |error| InputError::unreadable(folder, &error);
    let mut entries = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        if entries.len() >= MOST_ENTRIES {
            return Err(too_many(folder));
        }
        if !is_litter(&path) {
            let name = relative(folder, &path);
            entries.push(Listed { name, path });
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn too_many(folder: &Path) -> InputError {
    let cause = format!("it holds over {MOST_ENTRIES} files and folders");
    InputError::new(folder, cause)
}

/// [`files_under`], as the model names files.
pub fn named_files(folder: &Path) -> Result<Vec<(String, PathBuf)>, InputError> {
    let named = |file: Listed| require_file(&file.path).map(|()| (file.name, file.path));
    files_under(folder)?.into_iter().map(named).collect()
}

/// The text of a program, to look for marks in; empty if it can't be read, which building it will report.
pub fn program_text(path: &Path) -> String {
    read_text(path, LARGEST_TEXT).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(OsStr::to_str).unwrap_or_default()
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
