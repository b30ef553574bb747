//! No result is lost or doubled when a worker, the server or the grader goes.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::rig::{Server, wait_until};
use crate::support::{Ran, Scene, assert_has, column, message};

const TESTS: usize = 12;

/// Judging that the test can watch: the solution sleeps under a name of its own, then echoes its number.
struct Judging {
    scene: Scene,
    name: String,
}

impl Judging {
    /// Every third answer is wrong, so that a result in the wrong place shows.
    fn new(tag: &str, tests: usize, sleep_ms: u32) -> Self {
        let (scene, name) = (
            Scene::with_own_cache(),
            format!("{tag}{}", std::process::id()),
        );
        for n in 1..=tests {
            scene.write(&format!("slow/{n}.in"), n.to_string());
            scene.write(
                &format!("slow/{n}.ans"),
                (n + usize::from(n % 3 == 0)).to_string(),
            );
        }
        let source = format!(
            r#"#include <stdio.h>
            #include <sys/prctl.h>
            #include <unistd.h>
            int main(void) {{ int n; prctl(PR_SET_NAME, "{name}"); usleep({sleep_ms} * 1000); scanf("%d", &n); printf("%d", n); }}"#
        );
        scene.write("slow.c", source);
        Self { scene, name }
    }

    fn start(&self, server: &Server) -> Child {
        let mut command = self.scene.command(&format!(
            "run slow slow.c --json --time-limit 10s --cluster {}",
            server.url
        ));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn running(&self) -> Vec<std::path::PathBuf> {
        let processes = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        let is_alive =
            |stat: String| stat.contains(&format!("({}) ", self.name)) && !stat.contains(") Z ");
        processes
            .filter(|process| fs::read_to_string(process.join("stat")).is_ok_and(is_alive))
            .collect()
    }

    /// Returns as the last of this many further runs begins.
    fn await_runs(&self, count: usize) {
        let mut seen = std::collections::HashSet::<_>::from_iter(self.running());
        let goal = seen.len() + count;
        wait_until("the solution runs", || {
            seen.extend(self.running());
            seen.len() >= goal
        });
    }
}

fn finish(grader: Child, code: i32) -> Value {
    Ran::from(grader.wait_with_output().unwrap())
        .exits(code)
        .json()["results"][0]
        .take()
}

#[track_caller]
fn finish_whole(grader: Child) -> Value {
    let result = finish(grader, 1);
    assert_eq!(
        column(&result["tests"], "verdict"),
        ["AC", "AC", "WA"].repeat(TESTS / 3)
    );
    assert!((result["points"].as_f64().unwrap() - 200.0 / 3.0).abs() < 1e-6);
    result
}

#[test]
fn a_killed_workers_jobs_move_on() {
    let (server, judging) = (Server::new(), Judging::new("kill", TESTS, 200));
    let mut first = server.worker("first");
    let grader = judging.start(&server);
    judging.await_runs(3);
    first.daemon.kill();
    let _second = server.worker("second");
    let result = finish_whole(grader);
    let workers = column(&result["tests"], "worker");
    assert!(
        workers.contains(&"first") && workers.contains(&"second"),
        "{workers:?}"
    );
}

#[test]
fn a_job_outlasts_the_silence_that_marks_a_dead_worker() {
    let (server, judging) = (Server::new(), Judging::new("long", 1, 9000));
    let _workers = [server.worker("a"), server.worker("b")];
    let mut grader = judging.start(&server);
    let mut runs = std::collections::HashSet::new();
    wait_until("the grader ends", || {
        runs.extend(judging.running());
        grader.try_wait().unwrap().is_some()
    });
    assert_eq!(
        (finish(grader, 0)["verdict"].as_str(), runs.len()),
        (Some("AC"), 1)
    );
}

#[test]
fn a_terminated_worker_finishes_or_hands_back() {
    for (tag, sleep_ms, finisher) in [("end", 500, "first"), ("back", 6000, "second")] {
        let (server, judging) = (Server::new(), Judging::new(tag, 1, sleep_ms));
        let mut first = server.worker("first");
        let grader = judging.start(&server);
        judging.await_runs(1);
        assert_eq!(first.daemon.terminate(), Some(0));
        let _second = server.worker("second");
        assert_eq!(column(&finish(grader, 0)["tests"], "worker"), [finisher]);
    }
}

#[test]
fn a_job_that_takes_its_workers_with_it_is_not_judged() {
    let (server, judging) = (Server::new(), Judging::new("bane", 1, 5000));
    let mut worker = server.worker("doomed");
    let grader = judging.start(&server);
    for _ in 0..3 {
        judging.await_runs(1);
        worker.daemon.kill();
        worker = server.worker("doomed");
    }
    assert_has(message(&finish(grader, 3)), "3 workers were lost");
}

#[test]
fn the_server_may_restart_even_without_its_storage() {
    let (mut server, judging) = (Server::new(), Judging::new("nats", TESTS, 200));
    let _worker = server.worker("a");
    let grader = judging.start(&server);
    for keeps_storage in [true, false] {
        judging.await_runs(3);
        server.restart(keeps_storage);
    }
    finish_whole(grader);
}

#[test]
fn a_killed_grader_does_only_the_rest() {
    let (server, judging) = (Server::new(), Judging::new("again", TESTS, 200));
    let _worker = server.worker("a");
    let mut grader = judging.start(&server);
    judging.await_runs(6);
    grader.kill().unwrap();
    grader.wait().unwrap();
    let result = finish_whole(judging.start(&server));
    let reused = result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|test| test["cached"] == true)
        .count();
    assert!((3..TESTS).contains(&reused), "{reused}");
}
