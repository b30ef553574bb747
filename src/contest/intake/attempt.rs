//! One program of one contestant for one problem.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::SourceFile;
use super::programs::SourceGroup;
use crate::compile::{LARGEST_FILE, head};
use crate::model::Source;
use crate::store::StoreError;

#[derive(Clone, Debug)]
pub struct Attempt {
    pub contestant: String,
    /// An index into the contest's problems.
    pub problem: usize,
    /// Its main file's path among the submissions.
    pub name: String,
    /// Since the contest's start.
    pub time: Option<Duration>,
    pub notes: Vec<String>,
    /// Relative names and where the files lie; the main one is first.
    files: Vec<(String, PathBuf)>,
}

impl Attempt {
    pub(super) fn new(contestant: &str, program: &SourceGroup, sources: &[SourceFile]) -> Self {
        let entry = &sources[program.entry];
        let others = program.files.iter().filter(|file| **file != program.entry);
        let others: Vec<&SourceFile> = others.map(|file| &sources[*file]).collect();
        let shared = |other: &&SourceFile| {
            let pairs = other.folders.iter().zip(&entry.folders);
            pairs.take_while(|(a, b)| a == b).count()
        };
        let common = others
            .iter()
            .map(shared)
            .min()
            .unwrap_or(entry.folders.len());
        let file = |source: &SourceFile| {
            let parts = [
                &source.folders[common..],
                std::slice::from_ref(&source.name),
            ];
            // What is left of `Ann_...zip` or a Moodle name must not climb out of the copy.
            let name = parts.concat().into_iter().map(|part| match part.as_str() {
                "." | ".." => "_".to_owned(),
                _ => part,
            });
            (name.collect::<Vec<_>>().join("/"), source.path.clone())
        };
        let all = || std::iter::once(entry).chain(others.iter().copied());
        let mut notes: Vec<String> = all().flat_map(|source| source.notes.clone()).collect();
        if !others.is_empty() {
            let names: Vec<String> = others.iter().map(|source| file(source).0).collect();
            notes.push(format!("built with {}", names.join(", ")));
        }
        Self {
            contestant: contestant.to_owned(),
            problem: program.problem,
            name: entry.shown.clone(),
            time: None,
            notes,
            files: all().map(file).collect(),
        }
    }

    /// A lone file is judged where it lies; several are copied into `folder`, apart from the contestant's others.
    pub fn source(&self, folder: &Path) -> Result<Source, StoreError> {
        let (entry, path) = &self.files[0];
        if self.files.len() == 1 && path.file_name().is_some_and(|name| name == entry.as_str()) {
            return Ok(Source::at(path));
        }
        for (name, original) in &self.files {
            let copy = folder.join(name);
            // A file that is too large to compile is still too large when cut, and fills no disk.
            let bytes = head(original, LARGEST_FILE + 1)?;
            let made = fs::create_dir_all(copy.parent().unwrap_or(folder));
            made.and_then(|()| fs::write(&copy, bytes))
                .map_err(StoreError::at(folder))?;
        }
        Ok(match self.files.len() {
            1 => Source::at(folder.join(entry)),
            _ => Source {
                entry: Some(entry.clone()),
                ..Source::at(folder)
            },
        })
    }
}
