//! A fault of a worker's machine is nobody's verdict: the worker hands its jobs back, says why, and recovers.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::results::INTERACTOR;
use super::rig::{Daemon, Server, Worker};
use crate::support::{ECHO_C, JUDGE, Ran, SUM_C, Scene, assert_has, column, message};

/// The problem `echo`, whose tests all differ and are about this large, and `echo.c`.
pub fn echo(tests: usize, bytes: usize) -> Scene {
    let scene = Scene::with_own_cache();
    for n in 1..=tests {
        let text = format!("{n:09}\n").repeat(bytes / 10);
        scene.write(&format!("echo/{n}.in"), &text);
        scene.write(&format!("echo/{n}.ans"), &text);
    }
    scene.write("echo.c", ECHO_C);
    scene
}

/// The solution's entry in the JSON, and stderr. Stored results are used, so that a wrong one would show.
#[track_caller]
fn run(scene: &Scene, server: &Server, arguments: &str, code: i32) -> (Value, String) {
    let command = format!("run {arguments} --json --cluster {}", server.url);
    let ran = scene.judge(&command).exits(code);
    (ran.json()["results"][0].take(), ran.stderr)
}

/// A worker named `sick`, whose cache is a disk of 16 MiB in a mount namespace of its own.
fn worker_on_small_disk(server: &Server) -> Worker {
    let scene = Scene::with_own_cache();
    fs::create_dir(scene.cache()).unwrap();
    let script = r#"mount -t tmpfs -o size=16m tmpfs "$JUDGE_CACHE_DIR" &&
        exec "$0" worker --cluster "$1" --name sick -j 1"#;
    let mut command = scene.start("unshare");
    command.args(["--user", "--map-root-user", "--mount", "sh", "-c"]);
    let daemon = Daemon::start(command.args([script, JUDGE, &server.url]), "is ready");
    Worker { daemon, scene }
}

/// Leaves this many bytes free on such a disk, and gives the file that takes the rest.
fn fill_disk(worker: &Worker, free: u64) -> PathBuf {
    let (id, cache) = (worker.daemon.id(), worker.scene.cache().display());
    let path = PathBuf::from(format!("/proc/{id}/root{cache}/filler"));
    assert!(fs::write(&path, vec![1; 17 << 20]).is_err());
    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_len(file.metadata().unwrap().len() - free).unwrap();
    path
}

/// Runs a shell command in such a worker's namespaces, with its cache as `$0`.
fn beside(worker: &Worker, script: &str) {
    let mut command = worker.scene.start("nsenter");
    command.args(["--user", "--mount", "--preserve-credentials", "--target"]);
    command.arg(worker.daemon.id().to_string());
    command.args(["sh", "-c", script]).arg(worker.scene.cache());
    Ran::from(command.output().unwrap()).exits(0);
}

#[test]
fn a_worker_whose_disk_fills_leaves_the_jobs_to_another_and_recovers() {
    let (server, scene) = (Server::new(), echo(30, 100_000));
    let (sick, mut sound) = (worker_on_small_disk(&server), server.worker("sound"));
    let filler = fill_disk(&sick, 0);
    let (result, stderr) = run(&scene, &server, "echo echo.c", 0);
    assert_eq!(column(&result["tests"], "worker"), ["sound"; 30]);
    for log in [stderr, sick.daemon.log()] {
        assert_has(&log, "worker sick takes no jobs: the disk is full");
    }

    sound.daemon.terminate();
    fs::remove_file(filler).unwrap();
    let (result, _) = run(&scene, &server, "echo echo.c --rerun", 0);
    assert_eq!(column(&result["tests"], "worker"), ["sick"; 30]);
}

#[test]
fn a_worker_whose_own_files_fill_its_disk_makes_room() {
    let (server, scene) = (Server::new(), echo(24, 1_000_000));
    let worker = worker_on_small_disk(&server);
    run(&scene, &server, "echo echo.c", 0);
    assert_has(&worker.daemon.log(), "of fetched files and builds");
}

#[test]
fn a_worker_with_room_for_a_probe_but_not_for_a_build_is_given_up() {
    let (server, scene) = (Server::new(), echo(2, 10));
    let worker = worker_on_small_disk(&server);
    fill_disk(&worker, 400_000);
    scene.write("large.c", format!("char data[4 << 20] = {{1}};\n{ECHO_C}"));
    let (result, _) = run(&scene, &server, "echo large.c", 3);
    assert_has(message(&result), "is fit to judge");
    assert_has(message(&result), "the disk is full");
}

#[test]
fn when_every_worker_is_unfit_the_grader_says_why_and_stores_nothing() {
    let (server, scene) = (Server::new(), echo(3, 10));
    let worker = worker_on_small_disk(&server);
    beside(&worker, r#"mount --bind -o ro "$0" "$0""#);
    let (result, _) = run(&scene, &server, "echo echo.c", 3);
    assert_eq!(result["verdict"], "JE");
    assert_has(message(&result), "worker sick takes no jobs");
    assert_has(message(&result), "Read-only file system");

    beside(&worker, r#"umount "$0""#);
    run(&scene, &server, "echo echo.c", 0);
}

#[test]
fn a_worker_outlives_the_deletion_of_its_cache_or_of_a_part() {
    let (server, scene) = (Server::new(), echo(6, 100_000));
    let worker = server.fresh_worker("a");
    for part in ["", "v1/files", "v1/folders", "v1/scratch"] {
        run(&scene, &server, "echo echo.c --rerun", 0);
        fs::remove_dir_all(worker.scene.cache().join(part)).unwrap();
    }
    scene.write("new.c", format!("{ECHO_C}\n"));
    run(&scene, &server, "echo new.c", 0);
    assert_has(&worker.daemon.log(), "worker a takes no jobs");
}

/// A solution is judged before, while and after `tool` is gone from the only worker.
fn outlives_the_loss_of(tool: &str, language: &str, settings: &str, solution: (&str, &str)) {
    let (server, scene, tools) = (Server::new(), echo(2, 10), Scene::new());
    let install = || tools.write_script(tool, "exec \"$@\"");
    install();
    let folder = tools.path("bin").display().to_string();
    let settings = settings.replace("TOOLS", &folder);
    let settings = format!("[languages.{language}]\nreadable = [\"{folder}\"]\n{settings}");
    let home = Scene::with_own_cache();
    for place in [&scene, &home] {
        place.write("judge.toml", &settings);
    }
    let worker = Worker::start(home, &format!("--cluster {} --name a", server.url), &[]);
    let (extension, source) = solution;
    scene
        .write(&format!("first.{extension}"), source)
        .write(&format!("second.{extension}"), format!("{source}\n\n"))
        .write(
            "other.pas",
            "var s: string; begin readln(s); writeln(s) end.",
        );
    run(&scene, &server, &format!("echo first.{extension}"), 0);

    fs::remove_file(tools.path(tool)).unwrap();
    let second = format!("echo second.{extension}");
    let (result, _) = run(&scene, &server, &second, 3);
    assert_eq!(result["verdict"], "JE");
    for words in [message(&result), &worker.daemon.log()] {
        assert_has(words, &format!("worker a takes no jobs in {language}"));
        assert_has(words, tool);
    }
    run(&scene, &server, "echo other.pas", 0);

    install();
    run(&scene, &server, &second, 0);
}

#[test]
fn a_vanished_interpreter_costs_only_its_language() {
    let settings = "extensions = [\"cat\"]\nrun = \"TOOLS/launch sh {source}\"";
    outlives_the_loss_of("bin/launch", "cat", settings, ("cat", "cat"));
}

#[test]
fn a_compiler_that_lost_a_part_gives_no_compile_error() {
    let settings = "build = \"env TOOLS/part gcc -o {binary} {sources}\"";
    outlives_the_loss_of("bin/part", "c", settings, ("c", ECHO_C));
}

#[test]
fn a_runtime_that_lost_a_part_gives_no_runtime_error() {
    let settings = "run = \"env TOOLS/part python3 {source}\"";
    outlives_the_loss_of("bin/part", "python", settings, ("py", "print(input())"));
}

#[test]
fn a_worker_whose_sandbox_no_longer_starts_says_so() {
    let (server, scene, home) = (Server::new(), Scene::with_own_cache(), Scene::new());
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("judge");
    fs::hard_link(JUDGE, &program).unwrap();
    let mut command = home.start(&program);
    command.args(["worker", "--name", "a", "-j", "1", "--cluster", &server.url]);
    let worker = Daemon::start(&mut command, "is ready");
    // An interaction needs a second slot process, which is started from this file.
    fs::remove_file(&program).unwrap();
    scene
        .problem("talk", "[interactor]\nsource = \"talk.c\"", &[("5", "")])
        .write("talk/talk.c", INTERACTOR)
        .write("sum.c", SUM_C);
    let (result, _) = run(&scene, &server, "talk sum.c", 3);
    assert_has(message(&result), "worker a takes no jobs");
    assert_has(message(&result), program.to_str().unwrap());

    fs::hard_link(JUDGE, &program).unwrap();
    worker.await_log("is ready", 2);
    run(&scene, &server, "talk sum.c", 0);
}

#[test]
fn the_failures_of_a_jury_or_a_solution_are_not_the_workers() {
    let (server, scene) = (Server::new(), Scene::with_own_cache());
    let worker = worker_on_small_disk(&server);
    let checker =
        "#include <stdio.h>\nint main(void) { fputs(\"bad answer file\", stderr); return 3; }";
    scene
        .problem(
            "broken",
            "[checker]\nkind = \"program\"\nsource = \"check.c\"",
            &[("1 2", "3")],
        )
        .write("broken/check.c", checker)
        .problem("sum", "", &[("1 2", "3")])
        .write("sum.c", SUM_C)
        .write("crash.py", "1 / 0")
        .write("typo.c", "not C");
    let (result, _) = run(&scene, &server, "broken sum.c", 3);
    assert_eq!(result["verdict"], "JE");
    assert_has(message(&result), "bad answer file");
    assert_eq!(run(&scene, &server, "sum crash.py", 1).0["verdict"], "RE");
    assert_eq!(run(&scene, &server, "sum typo.c", 1).0["verdict"], "CE");
    assert_eq!(worker.daemon.log().lines().count(), 1);
}

#[test]
fn a_job_that_meets_a_workers_inherited_limit_moves_on_or_fails_alone() {
    let (server, scene) = (Server::new(), echo(6, 10));
    let files = "#include <unistd.h>
        __attribute__((constructor)) void hoard(void) { for (int i = 0; i < 500; i++) if (dup(0) < 0) _exit(1); }";
    scene.write("files.c", format!("{files}\n{ECHO_C}"));
    let host = Scene::new();
    let mut command = host.start("prlimit");
    command.args([
        "--nofile=200",
        JUDGE,
        "worker",
        "-j",
        "1",
        "--cluster",
        &server.url,
    ]);
    let _limited = Daemon::start(&mut command, "is ready");
    // One that can run nothing is no reason to wait.
    let unfit = worker_on_small_disk(&server);
    beside(&unfit, r#"mount --bind -o ro "$0" "$0""#);

    let command = format!("run echo files.c echo.c --json --cluster {}", server.url);
    let results = scene.judge(&command).exits(3).json()["results"].take();
    assert_eq!(column(&results, "verdict"), ["JE", "AC"]);
    assert_has(message(&results[0]), "open files was held to 200");
    assert!(!message(&results[0]).contains("fit to judge"));

    let _free = server.worker("free");
    let (result, _) = run(&scene, &server, "echo files.c", 0);
    assert_eq!(column(&result["tests"], "worker"), ["free"; 6]);
}
