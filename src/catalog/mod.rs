//! From what a user types to problems and solutions: the workspace, ids, paths and zips.
//!
//! A command opens one [`Catalog`], and asks it for each problem. It leaves the reading to `config` and `formats`.

mod bundled;
mod zipped;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{self, PROBLEM_FILE, WORKSPACE_FILE, Workspace};
use crate::error::Error;
use crate::model::{Contest, LoadedProblem, Problem, Source};
use crate::store::Store;
use crate::text::{Encoding, InputError, TextReader};
use crate::{archive, formats};

/// Finds the problems that a command names, in a workspace, a folder or a zip.
pub struct Catalog {
    pub workspace: Workspace,
    /// The workspace is the bundled one, which must not be written to.
    pub is_built_in: bool,
    store: Arc<Store>,
    reading: Reading,
}

/// What the user states about how files are to be read.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Of all that is not Unicode; it overrules `judge.toml`.
    pub encoding: Option<Encoding>,
    /// A problem in a format that the judge doesn't read is taken as plain tests, not refused.
    pub tests_only: bool,
}

impl Catalog {
    /// Takes the nearest workspace upward, else that of the problems' paths, else the bundled one.
    pub fn open(store: Arc<Store>, addresses: &[String], reading: Reading) -> Result<Self, Error> {
        let encoding = reading.encoding;
        let is_path = |address: &String| {
            let path = Path::new(address);
            path.exists() && (!bundled::has_problem(address) || is_specified(path))
        };
        let only_paths = addresses.first().filter(|_| addresses.iter().all(is_path));
        let (workspace, is_built_in) = match (Workspace::root_above(Path::new(".")), only_paths) {
            (Some(root), _) => (Workspace::load(&shortest(root), encoding)?, false),
            (None, Some(path)) => (workspace_of(Path::new(path), encoding)?, false),
            (None, None) => (Workspace::load(&bundled::root(&store)?, encoding)?, true),
        };
        Ok(Self {
            workspace,
            is_built_in,
            store,
            reading,
        })
    }

    /// The named problems, each once, or all of the workspace's if none is named.
    pub fn problems(&self, addresses: &[String]) -> Result<Vec<LoadedProblem>, Error> {
        let mut addresses = addresses.to_vec();
        if addresses.is_empty() {
            addresses = self.workspace.problem_ids()?;
        }
        if addresses.is_empty() {
            let error = InputError::new(
                self.workspace.problem_folder(""),
                "there are no problems here",
            );
            return Err(error.help("`judge new NAME` starts one").into());
        }
        let mut all: Vec<LoadedProblem> = Vec::new();
        for address in addresses {
            let mut named = self.problem(&address)?;
            if all
                .iter()
                .any(|known| known.problem.folder == named.problem.folder)
            {
                continue;
            }
            // Reports tell problems apart by id.
            if all.iter().any(|known| known.problem.id == named.problem.id) {
                named.problem.id = address;
            }
            all.push(named);
        }
        Ok(all)
    }

    /// A contest names its problems by id, or by a path from its `judge.toml`.
    pub fn contest_problems(&self, contest: &Contest) -> Result<Vec<LoadedProblem>, Error> {
        let ids = self.workspace.problem_ids()?;
        let address = |name: &String| match ids.contains(name) {
            true => name.clone(),
            false => self.workspace.root.join(name).to_string_lossy().into(),
        };
        self.problems(&Vec::from_iter(contest.problems.iter().map(address)))
    }

    /// `address` is an id in the workspace, or the path of a folder or a zip.
    pub fn problem(&self, address: &str) -> Result<LoadedProblem, Error> {
        let path = Path::new(address);
        let ids = self.workspace.problem_ids()?;
        let is_shadowed = self.is_built_in && is_specified(path);
        let problem = if ids.iter().any(|id| id == address) && !is_shadowed {
            self.load(&self.workspace.problem_folder(address), &self.workspace)?
        } else if path.is_dir() {
            self.load_by_path(path)?
        } else if path.file_name().is_some_and(|name| name == PROBLEM_FILE) && path.exists() {
            let folder = path.parent().filter(|folder| *folder != Path::new(""));
            self.load_by_path(folder.unwrap_or(Path::new(".")))?
        } else if archive::is_zip(path) {
            self.load_zip(path)?
        } else if path.exists() {
            let error =
                InputError::new(path, "a problem is a folder or a zip, and this is neither");
            return Err(error
                .help("the problem comes first: judge run PROBLEM SOLUTION")
                .into());
        } else {
            let error = InputError::new(
                path,
                "there is no such problem in the workspace, and no such path",
            );
            return Err(error
                .suggest(address, ids.iter().map(String::as_str))
                .into());
        };
        tracing::info!(address, tests = problem.tests.len(), "loaded a problem");
        Ok(LoadedProblem {
            address: address.to_owned(),
            problem,
        })
    }

    /// Refuses a problem whose tests are not the user's to add to.
    pub fn require_editable(&self, named: &LoadedProblem) -> Result<(), InputError> {
        let cause = if named.problem.folder.starts_with(self.store.location()) {
            "this problem is built into judge, or lies in a zip, so its tests can't be changed"
        } else if named.problem.imported {
            "only a problem with a problem.toml can have tests written into it"
        } else {
            return Ok(());
        };
        Err(InputError::new(&named.address, cause))
    }

    /// A problem takes its defaults and its solutions from the workspace that it lies in.
    fn load_by_path(&self, folder: &Path) -> Result<Problem, InputError> {
        if folder.join(WORKSPACE_FILE).exists()
            && folder.join("problems").is_dir()
            && !is_specified(folder)
        {
            let error = InputError::new(folder, "this is a workspace, not a problem");
            return Err(error.help("run the command inside it, or name a folder in its problems/"));
        }
        match Workspace::root_above(folder) {
            Some(root) => self.load(
                folder,
                &Workspace::load(&shortest(root), self.reading.encoding)?,
            ),
            None => self.load(folder, &outside(&self.workspace, folder)),
        }
    }

    fn load(&self, folder: &Path, workspace: &Workspace) -> Result<Problem, InputError> {
        if folder.join(PROBLEM_FILE).symlink_metadata().is_ok() {
            return config::load_problem(folder, workspace);
        }
        let loader = formats::Loader {
            limits: workspace.limits,
            languages: &workspace.languages,
            reader: TextReader::new(workspace.encoding),
            tests_only: self.reading.tests_only,
        };
        Ok(Problem {
            imported: true,
            ..formats::load(folder, &loader)?
        })
    }
}

/// What `judge run` was given as a solution: a path, or the name of one of the problem's own.
///
/// The problem's own solutions may need its shared files, so they are known by their content too.
pub fn solution_source(problem: &Problem, given: &str) -> Result<Source, InputError> {
    let path = Path::new(given);
    let mut own = problem.solutions.iter();
    if path.symlink_metadata().is_err() {
        let names = own.clone().map(|solution| solution.name.as_str());
        let missing = || match crate::text::nearest(given, names) {
            Some(name) => InputError::new(path, "no such file or folder")
                .help(format!("did you mean `{name}`?")),
            None => InputError::new(path, "no such file or folder"),
        };
        let named = own.find(|solution| solution.name == given);
        return named
            .map(|solution| solution.source.clone())
            .ok_or_else(missing);
    }
    let same = own.find(|solution| is_same_program(&solution.source.path, path));
    Ok(same.map_or_else(|| Source::at(path), |solution| solution.source.clone()))
}

fn is_same_program(own: &Path, given: &Path) -> bool {
    let size = |path: &Path| {
        path.metadata()
            .ok()
            .filter(|file| file.is_file())
            .map(|file| file.len())
    };
    let same_bytes = || {
        size(own).is_some()
            && size(own) == size(given)
            && std::fs::read(own).ok() == std::fs::read(given).ok()
    };
    own.file_name() == given.file_name() && same_bytes()
        || own
            .canonicalize()
            .is_ok_and(|own| given.canonicalize().is_ok_and(|given| own == given))
}

fn is_specified(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).exists() || formats::is_package(folder)
}

fn workspace_of(problem: &Path, encoding: Option<Encoding>) -> Result<Workspace, InputError> {
    match Workspace::root_above(problem) {
        Some(root) => Workspace::load(&shortest(root), encoding),
        None => Workspace::bare(problem, encoding),
    }
}

/// The workspace's settings, for a problem that doesn't lie in it and so has no solutions there.
fn outside(workspace: &Workspace, folder: &Path) -> Workspace {
    Workspace {
        root: folder.to_owned(),
        ..workspace.clone()
    }
}

/// Paths in messages are easier to read from the current folder.
fn shortest(root: PathBuf) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match root.strip_prefix(here) {
        Ok(inner) => Path::new(".").join(inner).components().collect(),
        Err(_) => root,
    }
}
