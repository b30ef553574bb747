//! A class's sources, from an empty cache, against the same commands with no judge around them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::measure::{exits_with, in_turns, output_of};
use crate::scene::Scene;
use crate::table::{Line, Target};
use crate::{Result, floor, programs};

const LANGUAGES: &str = include_str!("../../../src/config/languages.toml");

struct Class {
    work: &'static str,
    language: &'static str,
    file: &'static str,
    source: fn(usize) -> String,
    sources: usize,
    tests: usize,
    target: Target,
}

pub fn cpp(scene: &Scene) -> Result<Vec<Line>> {
    let class = Class {
        work: "60 C++ sources with ordinary includes, cold",
        language: "cpp",
        file: "main.cpp",
        source: programs::cpp_sum,
        sources: 60,
        tests: 1,
        target: Target::FasterBy(1.6),
    };
    class.measure(scene)
}

pub fn cpp_with_everything(scene: &Scene) -> Result<Vec<Line>> {
    let class = Class {
        work: "30 C++ sources with `<bits/stdc++.h>`, cold",
        language: "cpp",
        file: "main.cpp",
        source: programs::cpp_sum_with_everything,
        sources: 30,
        tests: 1,
        target: Target::FasterBy(2.2),
    };
    class.measure(scene)
}

pub fn java(scene: &Scene) -> Result<Vec<Line>> {
    let class = Class {
        work: "20 Java sources with `Scanner`, 25 tests each, cold",
        language: "java",
        file: "Main.java",
        source: programs::java_sum,
        sources: 20,
        tests: 25,
        target: Target::FasterBy(1.2),
    };
    class.measure(scene)
}

pub fn python(scene: &Scene) -> Result<Vec<Line>> {
    let class = Class {
        work: "20 Python sources, 25 tests each, cold",
        language: "python",
        file: "main.py",
        source: programs::python_sum,
        sources: 20,
        tests: 25,
        target: Target::AtMost(1.1),
    };
    class.measure(scene)
}

impl Class {
    fn measure(&self, scene: &Scene) -> Result<Vec<Line>> {
        let inputs = scene.sums("tests", self.tests, "ans")?;
        let names = Vec::from_iter((0..self.sources).map(|n| format!("{n}/{}", self.file)));
        for (number, name) in names.iter().enumerate() {
            scene.write(name, (self.source)(number))?;
        }
        let ours = || {
            _ = fs::remove_dir_all(scene.path("cache"));
            let run = scene.judge(&format!("run tests {} -j 2", names.join(" ")))?;
            run.accepted(self.sources * self.tests)
        };
        let [build, run] = self.commands()?;
        let numbers = Vec::from_iter(0..self.sources);
        let by_script = |numbers: &[usize], build: &str, run: &str| {
            floor::side_by_side(numbers, 2, |number| {
                let folder = scene.path(number.to_string());
                exits_with(0, &mut command(build, &folder))?;
                test(run, &folder, &inputs)
            })
        };
        // Brings the toolchain into the page cache.
        by_script(&[0], &build, &run)?;
        let plain = || by_script(&numbers, &build, &run);
        let line = |work, times, plain, target| Line::ratio(work, times, ("plain", plain), target);
        if self.language != "java" {
            let [ours, plain] = in_turns(5, [&ours, &plain])?;
            return Ok(vec![line(self.work, &ours, &plain, self.target)]);
        }
        let with_archive = || {
            let options = archive_options(scene)?;
            let build = build.replacen(' ', &format!(" -J{} ", options.join(" -J")), 1);
            let run = run.replacen(' ', &format!(" {} ", options.join(" ")), 1);
            by_script(&numbers, &build, &run)
        };
        let [ours, plain, best] = in_turns(3, [&ours, &plain, &with_archive])?;
        let bound = "… with no judge, and its archive of classes ready made";
        Ok(vec![
            line(self.work, &ours, &plain, self.target),
            line(bound, &best, &plain, Target::Speed),
        ])
    }

    /// The judge's own commands to build and to run, with its first choice of flags and its default limits.
    fn commands(&self) -> Result<[String; 2]> {
        let table: toml::Value = toml::from_str(LANGUAGES)?;
        let choices = table["tuning"][self.language].get("flag-choices");
        let flags = choices.and_then(|choices| choices[0].as_str());
        let python = real_python()?;
        let values = [
            ("{flags}", flags.unwrap_or_default()),
            ("{sources}", self.file),
            ("{source}", self.file),
            ("{binary}", "./a.out"),
            ("{folder}", "."),
            ("{class}", "Main"),
            ("{heap-mib}", "216"),
            ("{memory-mib}", "256"),
            ("{stack-mib}", "256"),
            (".judge/sitecustomize.py", ""),
            ("python3", python.trim()),
        ];
        Ok(["build", "run"].map(|key| {
            let line = table["languages"][self.language][key].as_str();
            let line = line.unwrap_or_default().to_owned();
            values
                .iter()
                .fold(line, |line, (name, value)| line.replace(name, value))
        }))
    }
}

/// The options with which Java uses the archive of classes that the judge has left in its cache.
fn archive_options(scene: &Scene) -> Result<[String; 4]> {
    let mut files = WalkDir::new(scene.path("cache")).into_iter().flatten();
    let archive = files.find(|file| file.file_name() == "classes.jsa");
    let archive = archive.ok_or("the judge made no archive of classes")?;
    // Relative to a source's folder, since a command is split at spaces.
    let path = Path::new("..").join(archive.path().strip_prefix(scene.path(""))?);
    Ok([
        format!("-XX:SharedArchiveFile={}", path.display()),
        "-XX:+UnlockDiagnosticVMOptions".into(),
        "-XX:ArchiveRelocationMode=0".into(),
        "-Xlog:cds*=off".into(),
    ])
}

/// A version manager's shim would slow the plain side, and the judge goes round it too.
fn real_python() -> Result<String> {
    let question = ["-c", "import sys; print(sys.executable)"];
    let (_, said) = output_of(Command::new("python3").args(question))?;
    Ok(String::from_utf8(said.stdout)?)
}

fn command(line: &str, folder: &Path) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(folder);
    command
}

fn test(run: &str, folder: &Path, inputs: &[PathBuf]) -> Result {
    for input in inputs {
        let (_, output) = output_of(command(run, folder).stdin(File::open(input)?))?;
        if output.stdout.trim_ascii() != fs::read(input.with_extension("ans"))?.trim_ascii() {
            return Err(format!("{} gave a wrong answer", folder.display()).into());
        }
    }
    Ok(())
}
