//! A scratch folder to write problems and solutions in, and the `judge` binary to run there.

#[cfg(any(feature = "cluster", feature = "server"))]
pub mod daemon;
pub mod package;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Prints the sum of two integers.
pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long long a, b; if (scanf("%lld %lld", &a, &b) != 2) return 1; printf("%lld\n", a + b); }"#;

/// Prints its input.
pub const ECHO_C: &str = "#include <stdio.h>
int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Scene {
    folder: tempfile::TempDir,
    cache: PathBuf,
}

impl Scene {
    /// Shares its cache with other tests, so that common programs are built once.
    pub fn new() -> Self {
        Self {
            cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
            ..Self::with_own_cache()
        }
    }

    /// For tests that look at what is cached.
    pub fn with_own_cache() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("work")).unwrap();
        let cache = folder.path().join("cache");
        Self { folder, cache }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join("work").join(relative)
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// The files of this name, anywhere in the cache.
    pub fn cached_files(&self, name: &str) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(&self.cache).into_iter().flatten();
        let named = files.filter(|file| file.file_name() == name);
        named.map(walkdir::DirEntry::into_path).collect()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// An executable shell script.
    pub fn write_script(&self, relative: &str, body: &str) {
        self.write(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(relative), Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// A problem in `folder` with tests 1, 2, ... from pairs of input and answer.
    pub fn problem(&self, folder: &str, spec: &str, tests: &[(&str, &str)]) -> &Self {
        for (index, (input, answer)) in tests.iter().enumerate() {
            self.write(&format!("{folder}/tests/{}.in", index + 1), input);
            self.write(&format!("{folder}/tests/{}.ans", index + 1), answer);
        }
        self.write(&format!("{folder}/problem.toml"), spec)
    }

    /// Copies a file or folder of the repository to the same place here.
    pub fn copy_from_repository(&self, relative: &str) -> &Self {
        for entry in walkdir::WalkDir::new(repository().join(relative)) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(repository()).unwrap();
                self.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// `program`, set to start here with this scene's cache.
    pub fn start(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("JUDGE_CACHE_DIR", &self.cache)
            .stdin(Stdio::null());
        command
    }

    /// `judge` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.start(JUDGE);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// The JSON of a fresh `judge run` with these arguments.
    pub fn run(&self, arguments: &str) -> Value {
        self.judge(&format!("run {arguments} --json --rerun"))
            .json()
    }

    /// The first solution's entry in [`Scene::run`], which must have this verdict.
    #[track_caller]
    pub fn expect(&self, arguments: &str, verdict: &str) -> Value {
        let result = self.run(arguments)["results"][0].take();
        assert_eq!(result["verdict"], verdict, "{arguments}: {result:#}");
        result
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert_has(&format!("{}\n{}", self.stdout, self.stderr), text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("{error}\n{}\n{}", self.stdout, self.stderr),
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// The `message` of a result or a test.
#[track_caller]
pub fn message(entry: &Value) -> &str {
    entry["message"].as_str().unwrap()
}

/// One text field of each entry of a JSON array.
#[track_caller]
pub fn column<'a>(entries: &'a Value, field: &str) -> Vec<&'a str> {
    let entries = entries.as_array().unwrap().iter();
    entries
        .map(|entry| entry[field].as_str().unwrap())
        .collect()
}

/// The document without what may differ between two runs of one command.
pub fn without_measurements(mut document: Value) -> Value {
    match &mut document {
        Value::Array(entries) => {
            entries
                .iter_mut()
                .for_each(|entry| *entry = without_measurements(entry.take()));
        }
        Value::Object(fields) => {
            let measured = ["cpu_ms", "wall_ms", "elapsed_ms", "memory_kib", "worker"];
            fields.retain(|name, _| !measured.contains(&name.as_str()));
            fields
                .values_mut()
                .for_each(|field| *field = without_measurements(field.take()));
        }
        _ => {}
    }
    document
}
