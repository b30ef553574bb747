//! What is reused and what is not, and the cache's life through kills, damage and sharing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::grade::{THREE_C, rows, seeded, with_contest};
use crate::support::{JUDGE, Ran, SUM_C, Scene, column};

const PUPILS: usize = 4;
const TESTS: usize = 50;

fn graded(scene: &Scene, flags: &str) -> Value {
    scene
        .judge(&format!("grade in --json {flags}"))
        .exits(0)
        .json()
}

/// The name of each test that was run rather than found in the store.
fn fresh(document: &Value) -> Vec<&str> {
    let results = document["results"].as_array().unwrap().iter();
    let tests = results.flat_map(|result| result["tests"].as_array().unwrap());
    let fresh = tests.filter(|test| test["cached"] == false);
    fresh.map(|test| test["name"].as_str().unwrap()).collect()
}

fn pair() -> Scene {
    let scene = with_contest(Scene::with_own_cache(), "");
    scene.write("in/Ann/1.c", SUM_C).write("in/Bo/1.c", THREE_C);
    scene
}

/// Pupil N is wrong on N tests. Each run takes a moment, so that a judge can be caught at work.
fn slow_class() -> (Scene, Vec<String>) {
    let scene = with_contest(Scene::with_own_cache(), "");
    for test in 0..TESTS {
        scene.write(
            &format!("problems/sum/tests/{}.in", test + 1),
            format!("{test} 0\n"),
        );
        scene.write(
            &format!("problems/sum/tests/{}.ans", test + 1),
            format!("{test}\n"),
        );
    }
    scene.write(
        "problems/sum/problem.toml",
        "[[group]]\nname = \"all\"\ntests = [\"*\"]\npoints = 50\nscoring = \"per-test\"",
    );
    for pupil in 0..PUPILS {
        let body = format!(
            "int a; scanf(\"%d\", &a); usleep(15000); printf(\"%d\", a < {pupil} ? -1 : a);"
        );
        let source =
            format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body} }}");
        scene.write(&format!("in/P{pupil}/1.c"), source);
    }
    let row = |pupil| format!("{} P{pupil} {}.0", pupil + 1, TESTS - pupil);
    (scene, (0..PUPILS).map(row).collect())
}

fn files_in(scene: &Scene, area: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(scene.cache().join("v1").join(area))
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

/// The log and the case of each run that was ever stored.
fn stored_runs(scene: &Scene) -> Vec<(PathBuf, String)> {
    let mut runs = Vec::new();
    for log in files_in(scene, "results") {
        let text = fs::read_to_string(&log).unwrap_or_default();
        let lines = text
            .lines()
            .filter(|line| line.contains("\"passes\"") && line.ends_with('}'));
        runs.extend(lines.map(|line| (log.clone(), line.split(' ').nth(1).unwrap().to_owned())));
    }
    runs
}

/// A judge that has stored at least `runs` runs, or has ended.
fn judge_at_work(scene: &Scene, runs: usize) -> Child {
    let mut command = scene.command("grade in --json -j 2");
    let mut judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while stored_runs(scene).len() < runs && judge.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    judge
}

fn finished(judge: Child) -> Value {
    Ran::from(judge.wait_with_output().unwrap()).exits(0).json()
}

#[test]
fn a_killed_judge_resumes_and_repeats_no_finished_run() {
    let (scene, expected) = slow_class();
    let mut random = seeded(20);
    let mut kills = 0;
    for round in 0..20usize {
        // The first rounds fall among the builds, and the rest among the runs.
        let (runs, latest) = if round < 5 {
            (0, 150_000)
        } else {
            (round * 7 - 30, 15_000)
        };
        let mut judge = judge_at_work(&scene, runs);
        std::thread::sleep(Duration::from_micros(random(latest)));
        judge.kill().unwrap();
        kills += usize::from(judge.wait().unwrap().signal() == Some(9));
    }
    assert!(kills >= 10, "only {kills} judges were still at work");
    let survivors = stored_runs(&scene).len();
    let document = graded(&scene, "");
    assert_eq!(rows(&document, "points"), expected);
    assert_eq!(fresh(&document).len(), PUPILS * TESTS - survivors);
    let runs = stored_runs(&scene);
    assert_eq!(
        (runs.len(), HashSet::<_>::from_iter(&runs).len()),
        (PUPILS * TESTS, PUPILS * TESTS)
    );
}

#[test]
fn two_judges_share_a_store() {
    let (scene, expected) = slow_class();
    for judge in [judge_at_work(&scene, 0), judge_at_work(&scene, 0)] {
        assert_eq!(rows(&finished(judge), "points"), expected);
    }
    assert!(fresh(&graded(&scene, "")).is_empty());
}

#[test]
fn pruning_spares_a_judge_at_work() {
    let (scene, expected) = slow_class();
    let judge = judge_at_work(&scene, 1);
    let signal = |signal| {
        rustix::process::kill_process(rustix::process::Pid::from_child(&judge), signal).unwrap()
    };
    signal(rustix::process::Signal::STOP);
    let pruned = scene.judge("cache prune --all");
    signal(rustix::process::Signal::CONT);
    pruned.exits(0).says("Another judge");
    assert_eq!(rows(&finished(judge), "points"), expected);

    scene.judge("cache prune --older-than 1h").exits(0);
    assert!(!files_in(&scene, "folders").is_empty());
    scene.judge("cache").exits(0).says("builds").says("results");
    scene.judge("cache prune --all").exits(0);
    scene.judge("cache").exits(0).says("total          0 B");
}

#[test]
fn only_what_a_change_bears_on_is_run_again() {
    let scene = pair();
    let both = ["1", "2", "1", "2"];
    assert_eq!(fresh(&graded(&scene, "")), both);
    assert!(fresh(&graded(&scene, "")).is_empty());

    scene.write("problems/sum/tests/2.ans", "3\n");
    let corrected = graded(&scene, "");
    assert_eq!(fresh(&corrected), ["2", "2"]);
    assert_eq!(column(&corrected["results"], "verdict"), ["WA", "AC"]);

    for flags in ["--rerun", "--time-limit 5s", "--memory-limit 100MiB"] {
        assert_eq!(fresh(&graded(&scene, flags)), both, "{flags}");
    }
    scene.write(
        "problems/sum/problem.toml",
        "[checker]\nkind = \"program\"\nsource = \"check.c\"",
    );
    for (code, verdict) in [(0, "AC"), (1, "WA")] {
        scene.write(
            "problems/sum/check.c",
            format!("int main(void) {{ return {code}; }}"),
        );
        let document = graded(&scene, "");
        assert_eq!(fresh(&document), both);
        assert_eq!(column(&document["results"], "verdict"), [verdict; 2]);
    }
}

#[test]
fn a_source_is_known_by_its_content_not_its_name_size_or_time() {
    let scene = with_contest(Scene::with_own_cache(), "");
    let main = SUM_C.replace("a + b", "a OP b");
    for (changing, text) in [
        ("in/Ann/1.c", format!("#define OP ?\n{main}")),
        ("in/Ann/op.h", "#define OP ?\n".into()),
    ] {
        scene.write("in/Ann/1.c", format!("#include \"op.h\"\n{main}"));
        for (operator, verdict) in [("+", "AC"), ("-", "WA"), ("+", "AC")] {
            scene.write(changing, text.replace('?', operator));
            File::open(scene.path(changing))
                .unwrap()
                .set_modified(std::time::UNIX_EPOCH)
                .unwrap();
            assert_eq!(
                column(&graded(&scene, "")["results"], "verdict"),
                [verdict],
                "{changing}"
            );
        }
    }
}

#[test]
fn damaged_entries_are_made_again() {
    let scene = pair();
    let expected = rows(&graded(&scene, ""), "points");
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| {
            bytes
                .iter_mut()
                .skip(5)
                .step_by(50)
                .for_each(|byte| *byte ^= 1)
        },
    ];
    for damage in damages {
        for path in ["results", "folders", "files"]
            .iter()
            .flat_map(|area| files_in(&scene, area))
        {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        let document = graded(&scene, "");
        assert_eq!(rows(&document, "points"), expected);
        assert!(!fresh(&document).is_empty());
    }
}

#[test]
fn a_full_disk_is_a_clear_error_and_nobodys_verdict() {
    let scene = pair();
    fs::create_dir(scene.cache()).unwrap();
    let script = r#"mount -t tmpfs -o size=$1 tmpfs "$JUDGE_CACHE_DIR" || exit 99
        "$0" grade in > first.txt 2>&1; echo $? > code.txt
        mount -o remount,size=64m "$JUDGE_CACHE_DIR" && "$0" grade in --json"#;
    for size in ["4k", "16k", "32k", "48k"] {
        let mut command = scene.start("unshare");
        command.args([
            "--user",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            script,
            JUDGE,
            size,
        ]);
        let document = Ran::from(command.output().unwrap()).exits(0).json();
        assert_eq!(
            scene.read("code.txt"),
            "3\n",
            "{size}: {}",
            scene.read("first.txt")
        );
        crate::support::assert_has(&scene.read("first.txt"), "the disk is full");
        assert_eq!(
            column(&document["results"], "verdict"),
            ["AC", "WA"],
            "{size}"
        );
    }
}
