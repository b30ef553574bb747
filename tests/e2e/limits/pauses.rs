//! A run that a pause of the judge interrupted is repeated.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::hosts::{EVERY_LEVEL, FULL, Host, NONE};
use crate::sandbox::{ok_problem, program, token};
use crate::support::{Ran, Scene, assert_has, message};

const LIMIT: &str = "[limits]\ntime = '300ms'";
/// Longer than the wall limit that follows from `LIMIT`.
const PAUSE: Duration = Duration::from_secs(2);

/// A process and its descendants, parents first.
fn tree(pid: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = lists.split_whitespace().map(|child| child.parse().unwrap());
    [pid].into_iter().chain(children.flat_map(tree)).collect()
}

/// Which of the judge's processes are stopped.
#[derive(Clone, Copy)]
enum Stopped {
    All,
    /// As by Ctrl-Z.
    Judge,
    Run,
}

/// Judges `a.c`, with a pause as soon as a process has taken the scene's token for its name.
fn paused(host: Host, scene: &Scene, stopped: Stopped, pause: Duration) -> Ran {
    let mut judge = host.spawn(&mut host.run_command(scene, "p a.c"));
    let (name, start) = (token(scene), Instant::now());
    let is_named = |pid: &i32| {
        fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|comm| comm.trim() == name)
    };
    let mut processes = Vec::new();
    while !processes.iter().any(is_named) {
        assert!(judge.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 120);
        std::thread::sleep(Duration::from_millis(2));
        processes = tree(judge.id() as i32);
    }
    match stopped {
        Stopped::All => {}
        Stopped::Judge => processes.truncate(1),
        Stopped::Run => processes.retain(is_named),
    }
    let send = |signal| {
        for pid in &processes {
            // A short-lived one may be gone.
            let _ = kill_process(Pid::from_raw(*pid).unwrap(), signal);
        }
    };
    send(Signal::STOP);
    std::thread::sleep(pause);
    send(Signal::CONT);
    judge.wait_with_output().unwrap().into()
}

/// Takes the scene's name, and needs several turns on a processor before it goes on to `sequel`.
fn noticeable(scene: &Scene, sequel: &str) -> String {
    let name = token(scene);
    program(&format!(
        "prctl(PR_SET_NAME, {name:?}); for (int i = 0; i < 8; i++) usleep(50000); {sequel}"
    ))
}

#[test]
fn a_paused_solution_is_run_again() {
    let scene = ok_problem(LIMIT, "");
    scene.write("a.c", noticeable(&scene, ""));
    for host in EVERY_LEVEL {
        host.results(&paused(host, &scene, Stopped::All, PAUSE), &["AC"]);
    }
    FULL.results(&paused(FULL, &scene, Stopped::Run, PAUSE), &["AC"]);
}

/// Fails if a pause of twice `PAUSE` falls into it.
fn watching_the_clock(scene: &Scene) -> String {
    let source = noticeable(scene, "if (time(0) - start > 2) return 1;");
    source.replace("prctl(PR_SET", "long start = time(0); prctl(PR_SET")
}

#[test]
fn a_solution_that_watches_the_clock_does_not_fail_for_a_pause() {
    let scene = ok_problem("[limits]\ntime = '10s'", "");
    scene.write("a.c", watching_the_clock(&scene));
    FULL.results(&paused(FULL, &scene, Stopped::All, PAUSE * 2), &["AC"]);
}

#[test]
fn a_paused_checker_is_run_again() {
    let scene = ok_problem("[checker]\nkind = 'program'\nsource = 'c.c'", "");
    scene
        .write("p/c.c", watching_the_clock(&scene))
        .write("a.c", program(""));
    FULL.results(&paused(FULL, &scene, Stopped::All, PAUSE * 2), &["AC"]);
}

#[test]
fn a_paused_interaction_is_run_again() {
    let scene = ok_problem(&format!("{LIMIT}\n[interactor]\nsource = 'i.c'"), "");
    scene.write("p/i.c", noticeable(&scene, ""));
    // Only the judge can give it the end of its input.
    scene.write("a.c", program("while (getchar() != EOF);"));
    for stopped in [Stopped::All, Stopped::Judge] {
        FULL.results(&paused(FULL, &scene, stopped, PAUSE), &["AC"]);
    }
}

#[test]
fn a_paused_build_is_run_again() {
    let scene = ok_problem("", "");
    // The build fails if it takes three seconds, as one with a time limit of its own would.
    let build = format!(
        "start=$(date +%s); printf {} > /proc/$$/comm; sleep 0.5; [ $(($(date +%s) - start)) -lt 3 ] && gcc a.c -o \\\"$0\\\"",
        token(&scene)
    );
    let language =
        format!("[languages.c]\nbuild = [\"/bin/sh\", \"-c\", \"{build}\", \"{{binary}}\"]");
    scene
        .write("judge.toml", language)
        .write("a.c", program(""));

    NONE.results(&paused(NONE, &scene, Stopped::All, PAUSE * 2), &["AC"]);
}

#[test]
fn a_solution_that_stops_itself_is_idle() {
    let scene = ok_problem("[limits]\ntime = '100ms'", "");
    scene.write(
        "a.c",
        program("if (!fork()) sleep(20), kill(getppid(), SIGCONT), _exit(0); raise(SIGSTOP);"),
    );
    assert_has(message(&FULL.expect(&scene, "p a.c", "TLE")), "idle");
}
