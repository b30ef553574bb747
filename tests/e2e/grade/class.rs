//! A class of thirty on the bundled Reversi contest, against standings worked out from the tests' files.

use std::fs;

use serde_json::Value;

use super::zip_folder;
use crate::support::{Scene, repository};

const TASKS: [&str; 5] = [
    "move-count",
    "winner",
    "find-move",
    "play-move",
    "legal-moves",
];

const COUNT_C: &str = r#"#include <stdio.h>
int main(void) {
    FILE *in = fopen("input.txt", "r"), *out = fopen("output.txt", "w");
    int discs = 0;
    for (int c; (c = fgetc(in)) != EOF;) discs += c == '1' || c == '2';
    fprintf(out, "%d\n", discs - 4);
}"#;

const ZERO_CPP: &str = r#"#include <cstdio>
int main() { std::fputs("0\n", std::fopen("OUTPUT.txt", "w")); }"#;

/// Gives a draw to the first player.
const WINNER_PY: &str = r#"board = open("INPUT.txt").read()
a, b = board.count("1"), board.count("2")
open("OUTPUT.txt", "w").write(f"{1 if a >= b else 2} {a} {b}\n")"#;

struct Work {
    extension: &'static str,
    source: String,
    /// Whether it passes a test that has this answer.
    passes: fn(&str) -> bool,
}

fn work(task: usize, kind: u64) -> Option<Work> {
    let right = |name| {
        fs::read_to_string(
            repository().join(format!("solutions/reversi-{}/{name}.rs", TASKS[task])),
        )
        .unwrap()
    };
    let (extension, source, passes): (_, String, fn(&str) -> bool) = match (kind, task) {
        (0, _) => return None,
        (1, _) => ("c", "int main( {".into(), |_| false),
        (2, _) | (3, 2..) => ("cpp", ZERO_CPP.into(), |answer| answer.trim() == "0"),
        (_, 0) => ("c", COUNT_C.into(), |_| true),
        (_, 1) => ("py", WINNER_PY.into(), |answer| !answer.starts_with('0')),
        (_, 2) => ("rs", right("difference"), |_| true),
        (_, 3) => ("rs", right("line-strings"), |_| true),
        _ => ("rs", right("bitboards"), |_| true),
    };
    Some(Work {
        extension,
        source,
        passes,
    })
}

fn points(task: usize, work: &Work) -> f64 {
    let tests = repository().join(format!("problems/reversi-{}/tests/main", TASKS[task]));
    let paths = fs::read_dir(tests)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let answers = paths.filter(|path| path.extension().is_some_and(|e| e == "ans"));
    let answers: Vec<String> = answers
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let passed = answers
        .iter()
        .filter(|answer| (work.passes)(answer))
        .count();
    125.0 * passed as f64 / answers.len() as f64
}

fn file_name(pupil: usize, name: &str, task: usize) -> String {
    let (number, letter) = (task + 1, ["A", "B", "C", "D", "E"][task]);
    match pupil % 6 {
        0 => format!("{name}/task{number}"),
        1 => format!("{name}/Задача {number}"),
        2 => format!("{name}_{letter}"),
        3 => format!("{name}/reversi-{}/main", TASKS[task]),
        4 => format!("{name}_{}_assignsubmission_file_/{letter}", 700 + pupil),
        _ => format!("{name}_{}_assignsubmission_file_{number}", 700 + pupil),
    }
}

/// Writes the class, and gives each pupil's total in thousandths of a point.
fn write_class(scene: &Scene) -> Vec<(String, i64)> {
    let mut random = super::seeded(30);
    let mut totals = Vec::new();
    for pupil in 0..30 {
        let name = format!("{} {pupil}", ["Команда", "Team"][pupil % 2]);
        let mut total = 0.0;
        for task in 0..TASKS.len() {
            if let Some(work) = work(task, if pupil == 0 { 0 } else { random(6) }) {
                let file = format!(
                    "class/9A/{}.{}",
                    file_name(pupil, &name, task),
                    work.extension
                );
                scene.write(&file, &work.source);
                total += points(task, &work);
            }
        }
        totals.push((name, (total * 1000.0).round() as i64));
    }
    scene.write("class/9A/Команда 0/sorry.docx", "");
    totals
}

fn table(document: &Value) -> Vec<(u64, String, i64)> {
    let row = |row: &Value| {
        let points = (row["points"].as_f64().unwrap() * 1000.0).round() as i64;
        (
            row["rank"].as_u64().unwrap(),
            row["contestant"].as_str().unwrap().to_owned(),
            points,
        )
    };
    let mut rows: Vec<_> = document["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect();
    assert!(rows.is_sorted_by_key(|row| row.0));
    rows.sort();
    rows
}

#[test]
fn a_class_gets_the_standings_that_its_answers_earn() {
    let scene = Scene::new();
    let totals = write_class(&scene);
    let rank = |own: i64| 1 + totals.iter().filter(|(_, other)| *other > own).count() as u64;
    let mut expected: Vec<_> = totals
        .iter()
        .map(|(name, own)| (rank(*own), name.clone(), *own))
        .collect();
    expected.sort();
    assert!(
        expected.windows(2).any(|pair| pair[0].0 == pair[1].0),
        "the class should hold a tie"
    );
    zip_folder(&scene, "class");

    let from_folder = scene
        .judge("grade class --contest reversi --json --out results")
        .exits(0)
        .json();
    assert_eq!(table(&from_folder), expected);
    let from_zip = scene.judge("grade class.zip --json").exits(0).json();
    assert_eq!(table(&from_zip), expected);

    let mut languages = crate::support::column(&from_zip["results"], "language");
    languages.sort();
    languages.dedup();
    assert_eq!(languages, ["c", "cpp", "python", "rust"]);
    assert_eq!(from_zip["left_out"].as_array().unwrap().len(), 1);
    assert_eq!(
        table(&serde_json::from_str(&scene.read("results/results.json")).unwrap()),
        expected
    );
    assert_eq!(
        fs::read_dir(scene.path("results/feedback"))
            .unwrap()
            .count(),
        30
    );
}
