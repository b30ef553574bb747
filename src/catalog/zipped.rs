//! A problem in a zip, unpacked into the store once by content.

use std::fs;
use std::path::{Path, PathBuf};

use crate::archive;
use crate::config::Workspace;
use crate::judging::Error;
use crate::model::{Digest, Problem};
use crate::store::{Store, StoreError};

const UNPACKED: &str = "unpacked";
const SKIPPED: &str = "skipped";

pub fn load(zip: &Path, store: &Store, workspace: &Workspace) -> Result<Problem, Error> {
    let key = Digest::of_value(&("zip", env!("JUDGE_BUILD"), store.add_path(zip)?));
    let entry = match store.folder(key) {
        Some(entry) => entry,
        None => store.save_folder(key, |entry| unpack(zip, entry))?,
    };
    let top = entry.join(UNPACKED);
    let folder = inside_wrappers(top.clone());
    let loaded = super::load(&folder, &super::outside(workspace, &folder));
    let mut problem = loaded.map_err(|error| error.moved(&top, zip))?;
    if problem.id == UNPACKED {
        problem.id = zip.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    if problem.title == UNPACKED {
        problem.title = problem.id.clone();
    }
    let skipped = fs::read_to_string(entry.join(SKIPPED)).map_err(StoreError::at(&entry))?;
    problem.warnings.extend(skipped.lines().map(str::to_owned));
    Ok(problem)
}

fn unpack(zip: &Path, entry: &Path) -> Result<(), Error> {
    let top = entry.join(UNPACKED);
    fs::create_dir(&top).map_err(StoreError::at(entry))?;
    let skipped = archive::unpack(zip, &top)?;
    let line = |entry: &archive::Skipped| {
        format!(
            "{} was not unpacked: {}\n",
            crate::text::one_line(&entry.name),
            entry.reason
        )
    };
    let lines: String = skipped.iter().map(line).collect();
    Ok(fs::write(entry.join(SKIPPED), lines).map_err(StoreError::at(entry))?)
}

/// Steps into a folder for as long as it is all that there is.
fn inside_wrappers(folder: PathBuf) -> PathBuf {
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
    let mut visible =
        entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    match (visible.next(), visible.next()) {
        (Some(only), None) if only.path().is_dir() && !super::is_specified(&folder) => {
            inside_wrappers(only.path())
        }
        _ => folder,
    }
}
