//! A class's C++ sources, from an empty cache.

use std::fs::{self, File};
use std::process::Command;

use crate::measure::{exits_with, in_turns, output_of};
use crate::scene::Scene;
use crate::table::{Line, Target};
use crate::{Result, floor, programs};

const SOURCES: usize = 30;
const LANGUAGES: &str = include_str!("../../../src/config/languages.toml");

/// The judge's own command for C++, with its first choice of flags.
fn build_command() -> Result<String> {
    let table: toml::Value = toml::from_str(LANGUAGES)?;
    let build = table["languages"]["cpp"]["build"].as_str();
    let flags = table["tuning"]["cpp"]["flag-choices"][0].as_str();
    let (build, flags) = build.zip(flags).ok_or("C++ has no build command")?;
    Ok(build.replace("{flags}", flags))
}

pub fn cpp(scene: &Scene) -> Result<Vec<Line>> {
    let inputs = scene.sums("tests", 1, "ans")?;
    let sources: Vec<_> = (0..SOURCES).map(|number| format!("{number}.cpp")).collect();
    for (number, source) in sources.iter().enumerate() {
        scene.write(source, programs::cpp_sum(number))?;
    }
    let ours = || {
        _ = fs::remove_dir_all(scene.path("cache"));
        let run = scene.judge(&format!("run tests {} -j 2", sources.join(" ")))?;
        run.accepted(SOURCES)
    };
    let build = build_command()?;
    let build_and_test = |source: &String| {
        let binary = source.replace(".cpp", ".out");
        let build = build
            .replace("{sources}", source)
            .replace("{binary}", &binary);
        let (compiler, arguments) = build.split_once(' ').ok_or("no arguments")?;
        exits_with(0, scene.command(compiler).args(arguments.split(' ')))?;
        let mut program = Command::new(scene.path(binary));
        match output_of(program.stdin(File::open(&inputs[0])?))?
            .1
            .stdout
            .trim_ascii()
        {
            b"7" => Ok(()),
            _ => Err(format!("{source} gave a wrong answer").into()),
        }
    };
    // Brings the compiler and its headers into the page cache.
    build_and_test(&sources[0])?;
    let plain = || floor::side_by_side(&sources, 2, build_and_test);
    let [ours, plain] = in_turns(3, [&ours, &plain])?;
    let work = "30 C++ sources with `<bits/stdc++.h>`, cold";
    Ok(vec![Line::ratio(
        work,
        &ours,
        ("`g++`", &plain),
        Target::FasterBy(2.0),
    )])
}
