//! Problem formats that the judge recognises but doesn't read.
//!
//! Their tests often look like plain ones. Judged as such, they would lose their limits, checker and subtasks.

use std::path::{Path, PathBuf};

use super::listing::LARGEST_TEXT;
use crate::text::{InputError, one_line, read_text};

/// How deep in a problem's folder a folder of its tests may lie.
const DEEPEST_TEST_FOLDER: usize = 3;

struct Format {
    name: &'static str,
    /// Any one of them tells the format.
    marks: &'static [Mark],
    /// The subfolders that hold tests; none stands for any.
    test_folders: &'static [&'static str],
}

enum Mark {
    /// All of these paths exist.
    Paths(&'static [&'static str]),
    /// A file with a common name holds one of these words.
    Words(&'static str, &'static [&'static str]),
}

use Mark::{Paths, Words};

const FORMATS: [Format; 10] = [
    Format {
        name: "CMS",
        marks: &[
            Paths(&["task.yaml"]),
            Paths(&["task.yaml.orig"]),
            Paths(&["gen/GEN"]),
        ],
        test_folders: &["input", "output", "gen", "att", "testo", "statement"],
    },
    Format {
        name: "Hydro",
        marks: &[
            Paths(&["testdata/config.yaml"]),
            Paths(&["problem.yaml", "testdata"]),
            Words(
                "config.yaml",
                &[
                    "subtasks:",
                    "cases:",
                    "checker",
                    "time:",
                    "memory:",
                    "type:",
                ],
            ),
        ],
        test_folders: &["testdata"],
    },
    Format {
        name: "DMOJ",
        marks: &[Words(
            "init.yml",
            &["test_cases", "archive", "checker", "generator", "points"],
        )],
        test_folders: &[],
    },
    Format {
        name: "TPS",
        marks: &[
            Paths(&["problem.json", "subtasks.json"]),
            Words(
                "problem.json",
                &[
                    "\"time_limit\"",
                    "\"Batch\"",
                    "\"Communication\"",
                    "\"OutputOnly\"",
                ],
            ),
        ],
        test_folders: &["tests", "gen", "public"],
    },
    Format {
        name: "sinol",
        marks: &[
            Words(
                "config.yml",
                &["sinol_", "time_limit", "memory_limit", "scores:"],
            ),
            Paths(&["config.yml", "in", "out"]),
            Paths(&["prog", "in", "out"]),
        ],
        test_folders: &["in", "out"],
    },
    Format {
        name: "ejudge",
        marks: &[
            Paths(&["problem.cfg"]),
            Paths(&["valuer.cfg"]),
            Words("statement.xml", &["<problem"]),
            // A contest's settings hold those of its problems.
            Paths(&["../../conf/serve.cfg"]),
            Paths(&["conf/serve.cfg"]),
        ],
        test_folders: &["tests"],
    },
    Format {
        name: "library-checker",
        marks: &[Words("info.toml", &["timelimit", "[[tests]]"])],
        test_folders: &["in", "out", "gen"],
    },
    Format {
        name: "UOJ",
        marks: &[Words("problem.conf", &["n_tests", "use_builtin_judger"])],
        test_folders: &[],
    },
    Format {
        name: "SYZOJ",
        marks: &[Words(
            "data.yml",
            &["subtasks:", "inputFile:", "specialJudge:"],
        )],
        test_folders: &[],
    },
    Format {
        name: "rbx",
        marks: &[Paths(&["problem.rbx.yml"])],
        test_folders: &["build", "tests"],
    },
];

/// A problem in one of these formats, or a folder of its tests.
pub struct Unsupported {
    format: &'static str,
    /// The file that tells the format.
    mark: PathBuf,
}

impl Unsupported {
    /// The format of the problem in `folder`, or of the one whose tests it holds.
    pub fn of(folder: &Path) -> Option<Self> {
        Self::at(folder).or_else(|| Self::above(folder))
    }

    /// The format of `folder` itself.
    pub fn at(folder: &Path) -> Option<Self> {
        FORMATS.iter().find_map(|format| format.at(folder))
    }

    /// The format of the problem whose tests `folder` holds.
    fn above(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let mut subfolders = folder.ancestors().take(DEEPEST_TEST_FOLDER);
        subfolders.find_map(|subfolder| {
            let (problem, name) = (subfolder.parent()?, subfolder.file_name()?.to_str()?);
            let keeps_tests_there = |format: &&Format| {
                format.test_folders.is_empty() || format.test_folders.contains(&name)
            };
            let mut formats = FORMATS.iter().filter(keeps_tests_there);
            formats.find_map(|format| format.at(problem))
        })
    }

    /// The folders that would be such problems if the file `name` told their format.
    pub fn possible_roots(name: &str) -> impl Iterator<Item = &str> {
        let marks = FORMATS.iter().flat_map(|format| format.marks);
        marks.filter_map(|mark| name.strip_suffix(mark.path())?.strip_suffix('/'))
    }

    pub fn refusal(&self, folder: &Path) -> InputError {
        let cause = format!("this is {}, which the judge doesn't read", self.describe());
        InputError::new(folder, cause).help(
            "describe the problem in a problem.toml, or pass `--tests-only` to judge its tests \
             without its limits, checker and subtasks",
        )
    }

    /// For a problem that is judged as plain tests on purpose.
    pub fn warning(&self) -> String {
        format!(
            "this is {}; under --tests-only its limits, checker and subtasks are ignored",
            self.describe()
        )
    }

    fn describe(&self) -> String {
        let mark = one_line(self.mark.as_os_str().as_encoded_bytes());
        format!("in the {} format (by `{mark}`)", self.format)
    }
}

impl Format {
    fn at(&self, folder: &Path) -> Option<Unsupported> {
        let mark = self.marks.iter().find(|mark| mark.is_in(folder))?;
        Some(Unsupported {
            format: self.name,
            mark: mark.path().into(),
        })
    }
}

impl Mark {
    fn path(&self) -> &'static str {
        match self {
            Paths(paths) => paths[0],
            Words(path, _) => path,
        }
    }

    fn is_in(&self, folder: &Path) -> bool {
        match self {
            Paths(paths) => paths.iter().all(|path| folder.join(path).exists()),
            Words(path, words) => read_text(&folder.join(path), LARGEST_TEXT)
                .is_ok_and(|text| words.iter().any(|word| text.contains(word))),
        }
    }
}
