//! A cluster finds what one machine finds.

use serde_json::Value;

use super::rig::{Server, Worker};
use crate::support::{ECHO_C, SUM_C, Scene, assert_has, column, message, without_measurements};

pub const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int secret, reply;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &secret) != 1) return 3;
    printf("%d 1\n", secret);
    fflush(stdout);
    return scanf("%d", &reply) == 1 && reply == secret + 1 ? 0 : 1;
}"#;

/// Runs the command here and on the cluster, and gives the cluster's document.
#[track_caller]
fn same_on_both(scene: &Scene, server: &Server, command: &str, code: i32) -> Value {
    let run = |flags: &str| {
        scene
            .judge(&format!("{command} --json --rerun {flags}"))
            .exits(code)
            .json()
    };
    let (local, remote) = (run(""), run(&format!("--cluster {}", server.url)));
    assert_eq!(
        without_measurements(local),
        without_measurements(remote.clone())
    );
    remote
}

#[test]
fn habits_and_unsupported_languages_are_the_same_on_a_worker() {
    let (server, scene) = (Server::new(), Scene::new());
    let _worker = server.worker("a");
    scene
        .problem("one", "", &[("a", "1")])
        .write("a.c", "#include <conio.h>\nvoid main() { putch('1'); }")
        .write("a.py", "input('?')\nprint(1)")
        .write("a.hs", "");
    let document = same_on_both(&scene, &server, "run one a.c a.py a.hs --lenient", 3);
    assert_eq!(column(&document["results"], "verdict"), ["AC", "AC", "JE"]);
}

#[test]
fn a_worker_precompiles_the_headers_that_many_sources_include() {
    let (server, scene) = (Server::new(), Scene::new());
    let worker = server.fresh_worker("a");
    scene.problem("one", "", &[("", "1")]);
    for number in 1..=5 {
        let source = format!("#include <cstdio>\nint main() {{ puts(\"1\"); }} // {number}");
        scene.write(&format!("{number}.cpp"), source);
    }
    let command = "run one 1.cpp 2.cpp 3.cpp 4.cpp 5.cpp --rerun --cluster";
    scene.judge(&format!("{command} {}", server.url)).exits(0);
    assert!(!worker.scene.cached_files("judge-headers.h.gch").is_empty());
}

#[test]
fn the_audit_across_tests_sees_all_workers() {
    let (server, scene) = (Server::new(), Scene::new());
    let _workers = [server.worker("a"), server.worker("b")];
    let document = same_on_both(
        &scene,
        &server,
        "run chess960 reference.rs one-collision.rs",
        1,
    );
    let results = &document["results"];
    assert_eq!(column(results, "verdict"), ["AC", "WA"]);
    assert_eq!(results[0]["round_trip"]["distinct_messages"], 960);
    assert!(
        column(&results[0]["tests"], "worker")
            .iter()
            .all(|name| ["a", "b"].contains(name))
    );
}

#[test]
fn interaction_and_standings_match() {
    let (server, scene) = (Server::new(), Scene::new());
    let _worker = server.worker("a");
    scene
        .write("judge.toml", "")
        .problem("problems/sum", "", &[("1 2", "3"), ("0 0", "0")])
        .problem(
            "problems/talk",
            "[interactor]\nsource = \"talk.c\"",
            &[("5", ""), ("0", "")],
        )
        .write("problems/talk/talk.c", INTERACTOR)
        .write("class/ann/sum.c", SUM_C)
        .write("class/ann/talk.c", SUM_C)
        .write("class/bob/sum.py", "print(0)")
        .write("class/bob/talk.py", "print(1)")
        .write("class/cy/sum.c", "not C");
    let document = same_on_both(&scene, &server, "grade class", 0);
    let points = document["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["points"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(points), [200.0, 100.0, 0.0]);
}

#[test]
fn empty_and_large_files_travel_both_ways() {
    let (server, scene) = (Server::new(), Scene::with_own_cache());
    let _worker = server.worker("a");
    let large = "0123456789\n".repeat(300_000);
    let spec = "reference = \"echo.c\"\n[[tests]]\nname = \"3\"\nrun = \"make.py\"";
    scene
        .problem("echo", spec, &[("", ""), (&large, &large)])
        .write("echo/echo.c", ECHO_C)
        .write("echo/make.py", "print('x' * 2_000_000)");
    scene
        .judge(&format!("check echo --cluster {} --keep kept", server.url))
        .exits(0);
    assert_eq!(scene.read("kept/echo/echo.c/1/output"), "");
    assert!(scene.read("kept/echo/echo.c/2/output") == large);
    assert_eq!(scene.read("kept/echo/echo.c/3/answer").len(), 2_000_001);
}

#[test]
fn messages_larger_than_the_server_allows_get_through() {
    let (server, scene) = (Server::configured("max_payload: 200000"), Scene::new());
    let _worker = server.worker("a");
    let spec = format!(
        "[[tests]]\nname = \"1\"\nrun = \"make.py {}\"\n",
        vec!["x".repeat(50_000); 5].join(" ")
    );
    scene
        .write(
            "long/problem.toml",
            format!("reference = \"echo.c\"\n{spec}"),
        )
        .write("long/echo.c", ECHO_C)
        .write("long/make.py", "import sys\nprint(len(sys.argv))");
    same_on_both(&scene, &server, "check long", 0);
}

#[test]
fn stress_finds_a_fault_on_workers() {
    let (server, scene) = (Server::new(), Scene::new());
    let _worker = server.worker("a");
    let command = format!(
        "stress reversi-winner no-draws.rs --json --cluster {}",
        server.url
    );
    let document = scene.judge(&command).exits(1).json();
    let board = document["counterexample"]["input"].as_str().unwrap();
    assert_eq!(
        board.matches('1').count(),
        board.matches('2').count(),
        "{board}"
    );
}

#[test]
fn a_job_goes_only_to_a_worker_with_its_language() {
    const PERL: &str = "[languages.perl]\nextensions = [\"pl\"]\nrun = \"perl {source}\"";
    let (server, scene) = (Server::new(), Scene::new());
    let _plain = server.worker("plain");
    scene
        .write("judge.toml", PERL)
        .problem("one", "", &[("a", "1"), ("b", "1"), ("c", "1"), ("d", "1")])
        .write("one.pl", "print 1;");
    let command = format!("one one.pl --cluster {}", server.url);
    assert_has(message(&scene.expect(&command, "JE")), "no worker has perl");

    let able = Scene::new();
    able.write("judge.toml", PERL);
    let _able = Worker::start(able, &format!("--cluster {} --name able", server.url), &[]);
    assert_eq!(
        column(&scene.expect(&command, "AC")["tests"], "worker"),
        ["able"; 4]
    );
}

#[test]
fn graders_share_workers_without_mixing_results() {
    let server = Server::new();
    let _workers = [server.worker("a"), server.worker("b")];
    std::thread::scope(|threads| {
        for wrong in 1..=3 {
            let url = &server.url;
            threads.spawn(move || {
                let scene = Scene::with_own_cache();
                let answers =
                    (1..=40).map(|n| (format!("{n} 0"), (n + usize::from(n == wrong)).to_string()));
                let answers = Vec::from_iter(answers);
                let tests = Vec::from_iter(answers.iter().map(|(a, b)| (a.as_str(), b.as_str())));
                scene.problem("sum", "", &tests).write("sum.c", SUM_C);
                let result = scene.expect(&format!("sum sum.c --cluster {url}"), "WA");
                let expected = (1..=40).map(|n| if n == wrong { "WA" } else { "AC" });
                assert_eq!(
                    column(&result["tests"], "verdict"),
                    Vec::from_iter(expected)
                );
            });
        }
    });
}
