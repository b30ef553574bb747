//! The workspace that is built into the binary. It is unpacked into the store, and is then like any other.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::config::WORKSPACE_FILE;
use crate::model::Digest;
use crate::store::{Store, StoreError};

static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SOLUTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/solutions");
const WORKSPACE: &str = include_str!("../../judge.toml");

pub fn has_problem(id: &str) -> bool {
    PROBLEMS.contains(Path::new(id).join(crate::config::PROBLEM_FILE))
}

pub fn root(store: &Store) -> Result<PathBuf, StoreError> {
    let key = Digest::of_value(&("bundled", env!("JUDGE_BUNDLE")));
    let unpack = |root: &Path| {
        for (name, tree) in [("problems", &PROBLEMS), ("solutions", &SOLUTIONS)] {
            fs::create_dir(root.join(name))?;
            tree.extract(root.join(name))?;
        }
        fs::write(root.join(WORKSPACE_FILE), WORKSPACE)
    };
    match store.folder(key) {
        Some(root) => Ok(root),
        None => store.save_folder(key, |root| unpack(root).map_err(StoreError::at(root))),
    }
}
