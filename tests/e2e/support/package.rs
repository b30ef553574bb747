//! What the tests of other formats' packages share.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::Value;

use super::Scene;

/// A Python program that reads two integers, `a` and `b`, and prints this expression.
pub fn printing(expression: &str) -> String {
    format!("a, b = map(int, input().split())\nprint({expression})\n")
}

impl Scene {
    /// Writes files into the package `p`.
    pub fn package(&self, files: &[(&str, &str)]) -> &Self {
        for (name, content) in files {
            self.write(&format!("p/{name}"), content);
        }
        self
    }

    /// The results, by solution, of a `judge check p` that exits with this code.
    #[track_caller]
    pub fn checked(&self, code: i32) -> BTreeMap<String, Value> {
        let document = self.judge("check p --json").exits(code).json();
        let results = document["results"].as_array().unwrap().iter();
        let named = |result: &Value| (result["solution"].as_str().unwrap().into(), result.clone());
        results.map(named).collect()
    }

    /// Everything in the package, and when it last changed.
    pub fn package_state(&self) -> Vec<(PathBuf, SystemTime)> {
        let walk = walkdir::WalkDir::new(self.path("p")).sort_by_file_name();
        let state = |entry: walkdir::DirEntry| {
            let changed = entry.metadata().unwrap().modified().unwrap();
            (entry.into_path(), changed)
        };
        walk.into_iter()
            .map(|entry| state(entry.unwrap()))
            .collect()
    }

    /// Zips the package, with `prefix` before each name.
    pub fn zip_package(&self, name: &str, prefix: &str) {
        self.zip("p", name, prefix);
    }

    /// Zips the files under `folder` into `name`, with `prefix` before each.
    pub fn zip(&self, folder: &str, name: &str, prefix: &str) {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(self.path(name)).unwrap());
        let walk = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name();
        for entry in walk.into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let inner = format!("{prefix}{}", entry.relative_path().display());
                zip.start_file(inner, zip::write::SimpleFileOptions::default())
                    .unwrap();
                zip.write_all(&std::fs::read(entry.path()).unwrap())
                    .unwrap();
            }
        }
        zip.finish().unwrap();
    }
}

/// The solutions that didn't get what their authors expect.
pub fn unexpected(results: &BTreeMap<String, Value>) -> Vec<&str> {
    let unmet = results
        .iter()
        .filter(|(_, result)| result["as_expected"] != true);
    unmet.map(|(name, _)| name.as_str()).collect()
}
