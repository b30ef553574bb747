//! No process or folder outlives its run, however the run or the judge ends.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::hosts::{HOSTS, LEVELS, NONE};
use super::{ok_problem, program, token};
use crate::support::{Ran, Scene, assert_has, column, message};

/// Well short of the 25 s for which the programs here sleep.
const PATIENCE: Duration = Duration::from_secs(15);

/// Starts a daemon that bears the name in its input, and waits until it is there.
const START_DAEMON: &str = r#"char name[16]; int ends[2];
    CHECK(scanf("%15s", name) == 1 && pipe(ends) == 0);
    if (!strcmp(name, "quick")) return puts("ok"), 0;
    if (fork() == 0) {
        setsid();
        if (fork()) _exit(0);
        signal(SIGTERM, SIG_IGN), signal(SIGHUP, SIG_IGN), signal(SIGINT, SIG_IGN);
        prctl(PR_SET_NAME, name);
        close(ends[1]);
        sleep(25);
        _exit(0);
    }
    close(ends[1]);
    CHECK(read(ends[0], name, 1) == 0);"#;

fn named(name: &str) -> Vec<i32> {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    processes
        .filter(|process| {
            fs::read(process.path().join("comm"))
                .is_ok_and(|comm| comm.trim_ascii() == name.as_bytes())
        })
        .filter_map(|process| process.file_name().to_str()?.parse().ok())
        .collect()
}

/// The state and the parent of a process.
fn status(pid: i32) -> Option<(String, i32)> {
    let text = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = text.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

fn is_alive(pid: i32) -> bool {
    status(pid).is_some_and(|(state, _)| state != "Z")
}

/// Waits for the daemon, and gives it and its ancestors below `judge`.
fn daemon_and_slot(name: &str, judge: u32) -> Vec<i32> {
    let mut line = Vec::new();
    eventually(Duration::from_secs(120), "the daemon starts", || {
        let parent = |pid: &i32| Some(status(*pid)?.1);
        line = std::iter::successors(named(name).pop(), parent).collect();
        line.contains(&(judge as i32))
            && line.iter().position(|pid| *pid == judge as i32) == Some(3)
    });
    line.truncate(3);
    line
}

#[track_caller]
fn eventually(patience: Duration, what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < patience, "it is not true that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn slot_folders(cache: &Path) -> usize {
    let entries = walkdir::WalkDir::new(cache).into_iter().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("slots-"))
        .count()
}

/// Test 1 passes at once. Test 2 starts the daemon and sleeps.
fn hanging_scene() -> (Scene, String) {
    let scene = Scene::with_own_cache();
    let name = token(&scene);
    scene.problem(
        "p",
        "[limits]\ntime = '20s'",
        &[("quick", "ok"), (&name, "ok")],
    );
    scene.write("a.c", program(&format!("{START_DAEMON} sleep(25);")));
    (scene, name)
}

#[test]
fn a_daemon_neither_delays_the_verdict_nor_survives() {
    let scene = ok_problem("", "");
    let name = token(&scene);
    scene
        .write("p/tests/1.in", &name)
        .write("a.c", program(START_DAEMON));
    for host in HOSTS.into_iter().chain([NONE]) {
        host.expect(&scene, "p a.c", "AC");
        assert_eq!(named(&name), [0; 0], "{host:?}");
    }
}

#[test]
fn nothing_survives_a_killed_judge_and_the_next_one_sweeps_up() {
    let (scene, name) = hanging_scene();
    for host in HOSTS.into_iter().chain([NONE]) {
        let mut judge = host.spawn(&mut host.run_command(&scene, "p a.c -j 1"));
        let processes = daemon_and_slot(&name, judge.id());
        judge.kill().unwrap();
        judge.wait().unwrap();
        let what = format!("{processes:?} end on {host:?}");
        eventually(PATIENCE, &what, || {
            !processes.iter().any(|pid| is_alive(*pid))
        });
    }
    assert_eq!(slot_folders(scene.cache()), 1);
    scene.expect("p a.c --test 1", "AC");
    assert_eq!(slot_folders(scene.cache()), 0);
}

#[test]
fn ctrl_c_stops_at_once_cleans_up_and_reports_what_finished() {
    let (scene, name) = hanging_scene();
    scene.write("done.c", program(""));
    for host in LEVELS {
        let judge = host.spawn(
            host.run_command(&scene, "p done.c a.c -j 1")
                .process_group(0),
        );
        let processes = daemon_and_slot(&name, judge.id());
        let start = Instant::now();
        // As a terminal sends it.
        kill_process_group(Pid::from_child(&judge), Signal::INT).unwrap();
        let ran = Ran::from(judge.wait_with_output().unwrap()).exits(130);
        assert!(start.elapsed() < PATIENCE);
        assert_eq!(
            column(&ran.json()["results"][0]["tests"], "verdict"),
            ["AC", "AC"]
        );
        assert!(!processes.iter().any(|pid| is_alive(*pid)), "{host:?}");
        assert_eq!(slot_folders(scene.cache()), 0);
    }
}

#[test]
fn a_killed_slot_is_the_judge_s_failure_and_takes_its_run_along() {
    let (scene, name) = hanging_scene();
    for host in LEVELS {
        let judge = host.spawn(&mut host.run_command(&scene, "p a.c -j 1"));
        let processes = daemon_and_slot(&name, judge.id());
        kill_process(Pid::from_raw(processes[1]).unwrap(), Signal::KILL).unwrap();
        let results = host.results(&judge.wait_with_output().unwrap().into(), &["JE"]);
        assert_has(message(&results[0]), "slot");
        assert!(!is_alive(processes[0]), "{host:?}");
    }
}

#[test]
fn a_run_that_is_killed_from_outside_is_tried_once_more() {
    let scene = ok_problem("[limits]\ntime = '20s'", "");
    let name = token(&scene);
    let body = r#"char name[16]; scanf("%15s", name); prctl(PR_SET_NAME, name); sleep(25);"#;
    scene
        .write("p/tests/1.in", &name)
        .write("a.c", program(body));
    for host in LEVELS {
        let judge = host.spawn(&mut host.run_command(&scene, "p a.c"));
        let mut killed = Vec::new();
        eventually(Duration::from_secs(120), "it runs twice", || {
            if let Some(pid) = named(&name).into_iter().find(|pid| !killed.contains(pid)) {
                kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
                killed.push(pid);
            }
            killed.len() == 2
        });
        let ran = Ran::from(judge.wait_with_output().unwrap());
        assert_has(message(&host.results(&ran, &["RE"])[0]), "SIGKILL");
    }
}
