//! What `judge run` offers a contestant: `--input`, `--debug`, `--stderr`, `--watch`, and the failure that it explains.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Ran, SUM_C, Scene, assert_has, message};

const CHATTY: &str = "import sys
a, b = map(int, input().split())
print('thinking of', a, file=sys.stderr)
print(a + b if a < 100 else 0)";

fn sum(spec: &str) -> Scene {
    let scene = Scene::new();
    scene.problem("p", spec, &[("1 2\n", "3\n"), ("4 5\n", "9\n")]);
    scene
        .write("p/solutions/sum.c", SUM_C)
        .write("my.py", CHATTY);
    scene
}

fn on_input(scene: &Scene, input: &str, flags: &str) -> Ran {
    scene.write("mine.txt", input);
    scene.judge(&format!("run p my.py --input mine.txt {flags}"))
}

#[test]
fn an_own_input_gets_the_references_verdict() {
    let scene = sum("reference = 'sum.c'");
    let shown = on_input(&scene, "20 22\r\n", "").exits(0);
    assert_has(&shown.stdout, "output of my.py\n42\n");
    assert!(!shown.stdout.contains("/100"));
    shown
        .says("stderr of my.py\nthinking of 20\n")
        .says("AC my.py on p");
    on_input(&scene, "200 22", "")
        .exits(1)
        .says("WA my.py")
        .says("- 222");
    let mut piped = scene.command("run p my.py --input - --json");
    let piped = piped.stdin(File::open(scene.path("mine.txt")).unwrap());
    let result = Ran::from(piped.output().unwrap()).exits(1).json()["results"][0].take();
    assert_eq!(
        result["tests"][0]["printed"][0],
        json!({ "pass": 1, "stream": "output", "text": "0\n", "omitted_bytes": 0 })
    );
    scene
        .judge("run p my.py --input absent")
        .exits(2)
        .says("absent");
    scene.judge("run p my.py --input p").exits(2);
}

#[test]
fn an_own_input_that_nothing_can_check_is_never_accepted() {
    let scene = sum("");
    let unchecked = on_input(&scene, "200 22", "").exits(0);
    unchecked
        .says("Not checked")
        .says("no reference")
        .says("my.py\n0\n");
    let result = &on_input(&scene, "200 22", "--json").json()["results"][0];
    for part in [result, &result["tests"][0]] {
        assert_eq!(part["verdict"], "SKIP");
        assert_eq!(part["points"], 0.0);
    }
    on_input(&scene, "4 5", "").exits(0).says("AC my.py");
    on_input(&scene, "x", "")
        .exits(1)
        .says("RE my.py")
        .says("ValueError");

    let scene = sum("reference = 'sum.c'\nvalidator.source = 'small.py'");
    scene.write("p/small.py", "assert len(input()) < 6, 'too long'");
    let invalid = on_input(&scene, "200 22", "").exits(0).says("Not checked");
    invalid
        .says("the validator rejects this input")
        .says("too long");
    scene.write("p/solutions/sum.c", "int main(void) { return 9; }");
    let unanswered = on_input(&scene, "2 2", "").exits(0).says("Not checked");
    unanswered
        .says("the reference solution gave no answer")
        .says("my.py\n4\n");
}

#[test]
fn an_own_input_goes_through_passes_and_interactors() {
    let scene = Scene::new();
    scene.problem(
        "p",
        "checker.kind = 'round-trip'",
        &[("encode\n1\n1\n", "")],
    );
    scene.write(
        "my.py",
        "for word in open(0).read().split()[2:]: print(word[::-1])",
    );
    let both = on_input(&scene, "encode\n1\nabc\n", "")
        .exits(0)
        .says("AC my.py");
    both.says("input of my.py, pass 2\ndecode\n1\ncba\n");
    let second = on_input(&scene, "decode\n1\nxy\n", "").exits(0);
    second.says("Not checked").says("output of my.py\nyx\n");

    scene
        .write("q/problem.toml", "interactor.source = 'ask.py'")
        .write("q/tests/1.in", "1");
    scene.write("q/ask.py", "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != 2 * n)");
    scene
        .write("twice.py", "print(2 * int(input()))")
        .write("mine.txt", "21");
    let talk = scene.judge("run q twice.py --input mine.txt").exits(0);
    talk.says("< 21\n> 42\n").says("AC twice.py");
}

#[test]
fn stderr_is_shown_on_request() {
    let scene = sum("");
    assert!(
        !scene
            .judge("run p my.py")
            .exits(0)
            .stdout
            .contains("thinking")
    );
    for _ in ["run", "stored"] {
        let shown = scene.judge("run p my.py --stderr").exits(0);
        shown.says("stderr of my.py on test 2\nthinking of 4\n");
    }
    scene.write(
        "my.py",
        format!("{CHATTY}\nsys.stderr.write('\\x1b[2J' + 'x' * 99999)"),
    );
    let flood = scene
        .judge("run p my.py --stderr --test 1")
        .says("more; --keep");
    assert!(flood.stdout.len() < 20_000 && !flood.stdout.contains('\x1b'));
}

#[test]
fn chosen_tests_are_counted_and_not_scored() {
    let scene = sum("");
    let chosen = scene
        .judge("run p my.py --test 1")
        .exits(0)
        .says("AC  1 of 1 passed");
    assert!(!chosen.stdout.contains("/100"));
    scene.judge("run p my.py --test '*'").says("100/100");
}

/// Judges `source` with `--debug` on the inputs 1, 2, ..., each of which must fail with these words.
#[track_caller]
fn debugged(file: &str, source: &str, faults: &[&[&str]]) {
    let scene = Scene::new();
    let inputs = Vec::from_iter((0..=faults.len()).map(|number| number.to_string()));
    scene.problem(
        "p",
        "limits.memory = '32MiB'",
        &Vec::from_iter(inputs.iter().map(|input| (&input[..], "0"))),
    );
    let result = scene
        .write(file, source)
        .expect(&format!("p '{file}' --debug"), "RE");
    assert_has(result["repeat"].as_str().unwrap(), "--debug");
    assert_eq!(result["tests"][0]["verdict"], "AC", "{result:#}");
    for (number, words) in (1..).zip(faults) {
        for part in *words {
            assert_has(message(&result["tests"][number]), part);
        }
    }
}

#[test]
fn debug_names_the_line_in_cpp() {
    let source = r#"#include <cassert>
#include <cstdio>
#include <vector>
int at(std::vector<int>& v, int i) { return v[i]; }
int deep(int n) { return n ? deep(n + 1) + 1 : 0; }
int main() {
    std::vector<int> v(3); int k, r = 0; scanf("%d", &k); fputs("my try.cpp:99: hello", stderr);
    if (k == 1) r = at(v, 5);
    if (k == 2) r = 2147483647 + k;
    if (k == 3) r = v.at(k);
    assert(k != 4);
    if (k == 5) r = deep(1);
    printf("%d\n", r);
}"#;
    debugged(
        "my try.cpp",
        source,
        &[
            &[
                "my try.cpp:4: attempt to subscript container with out-of-bounds index 5",
                "called from my try.cpp:8: if (k == 1) r = at(v, 5);",
            ],
            &["my try.cpp:9: signed integer overflow"],
            &["my try.cpp:10: uncaught 'std::out_of_range'"],
            &["my try.cpp:11: Assertion"],
            &["my try.cpp:5: stack overflow"],
        ],
    );
}

#[test]
fn debug_names_the_line_in_c() {
    let source = r#"#include <stdio.h>
#include <stdlib.h>
int table[1];
int main(void) {
    int k, r = 0; scanf("%d", &k); int *heap = calloc(k + 1, sizeof(int));
    if (k == 1) r = table[k];
    if (k == 2) r = heap[k + 1];
    if (k == 3) r = 1 / (k - 3);
    printf("%d\n", r);
}"#;
    debugged(
        "a.c",
        source,
        &[
            &["a.c:6: index 1 out of bounds"],
            &["a.c:7: an access outside an array"],
            &["a.c:8: division by zero"],
        ],
    );
}

#[test]
fn debug_names_the_line_in_rust() {
    let source = r#"fn main() {
    let k: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let v = vec![0, i32::MAX, 1];
    if k == 1 { println!("{}", v[k] + v[k + 1]); }
    if k == 2 { println!("{}", v[k + 1]); }
    if k == 3 { println!("{}", v.iter().sum::<i32>()); }
    println!("0");
}"#;
    debugged(
        "a.rs",
        source,
        &[
            &["a.rs:4: attempt to add with overflow"],
            &["a.rs:5: index out of bounds"],
            &["a.rs:6: attempt to add with overflow"],
        ],
    );
}

#[test]
fn debug_names_the_line_in_pascal() {
    let source = "var a: array[0..0] of longint; k: longint; big: int64;
begin
  read(k); big := high(int64);
  if k = 1 then a[k] := 1;
  if k = 2 then big := big + k;
  writeln(0);
end.";
    debugged(
        "task.pas",
        source,
        &[
            &["task.pas:4: range check error"],
            &["task.pas:5: arithmetic overflow"],
        ],
    );
    debugged(
        "task.dpr",
        &format!("uses SysUtils; {source}"),
        &[&["task.dpr:4: ERangeError"]],
    );
}

#[test]
fn debug_is_offered_where_it_helps() {
    let scene = sum("");
    scene.write("crash.c", "int main(void) { return *(volatile int *)0; }");
    scene
        .judge("run p crash.c")
        .exits(1)
        .says("`--debug` looks for the line");
    scene
        .judge("run p my.py --debug")
        .exits(0)
        .says("adds no checks to Python");
}

#[test]
fn watch_judges_each_save_and_drops_outdated_runs() {
    let scene = sum("limits.time = '10s'");
    let mut command = scene.command("run p my.py --watch --json");
    let mut judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (stdout, stderr) = (judge.stdout.take().unwrap(), judge.stderr.take().unwrap());
    let (sender, heard) = mpsc::channel();
    let errors = sender.clone();
    std::thread::spawn(move || {
        for document in serde_json::Deserializer::from_reader(stdout)
            .into_iter::<Value>()
            .flatten()
        {
            _ = sender.send(document["results"][0]["verdict"].to_string());
        }
    });
    std::thread::spawn(move || {
        let lines = BufReader::new(stderr).lines().map_while(Result::ok);
        lines
            .filter(|line| line.starts_with("error"))
            .for_each(|_| _ = errors.send("error".into()));
    });
    let next = |seconds| heard.recv_timeout(Duration::from_secs(seconds)).ok();
    let replace = |source: &str| {
        fs::rename(scene.write("new", source).path("new"), scene.path("my.py")).unwrap();
    };
    let mut rounds = vec![next(20)];
    replace("print(0)");
    rounds.push(next(20));
    fs::remove_file(scene.path("my.py")).unwrap();
    rounds.push(next(20));
    replace("import time; time.sleep(25)");
    scene.write("unrelated.py", "");
    rounds.push(next(1));
    scene.write("my.py", CHATTY);
    rounds.push(next(15));
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    let rounds = Vec::from_iter(rounds.iter().map(|round| round.as_deref().unwrap_or("-")));
    assert_eq!(rounds.join(" "), r#""AC" "WA" error - "AC""#);
}

#[test]
fn the_failure_that_sets_the_score_is_explained() {
    let scene = Scene::new();
    let tests = ["90", "20", "50", "20"].map(|percent| (percent, ""));
    scene.problem(
        "p",
        "checker = { kind = 'program', source = 'c.py', protocol = 'cms' }",
        &tests,
    );
    scene.write(
        "p/c.py",
        "import sys\nprint(int(open(sys.argv[1]).read()) / 100)",
    );
    let result = scene.write("my.py", "").expect("p my.py", "PARTIAL");
    assert_has(message(&result), "test 2: 20% of the points");
    assert_has(result["repeat"].as_str().unwrap(), "--test 2");
    scene
        .judge("run p my.py")
        .says("test 2: partly")
        .says("also failed: 1, 3, 4");
    scene.write("p/tests/4.in", "0");
    scene.judge("run p my.py").says("test 4: wrong answer");

    let scene = sum("");
    scene
        .write("p/tests/samples/1.in", "100 1")
        .write("p/tests/samples/1.ans", "101");
    scene.write("p/tests/2.in", "x");
    scene
        .judge("run p my.py")
        .says("test samples/1: wrong answer")
        .says("test 2: runtime error");
}
