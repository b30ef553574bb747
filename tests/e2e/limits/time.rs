//! CPU time is the whole tree's, and the wall clock ends the rest.

use super::figure;
use crate::sandbox::hosts::{FULL, Host, LEVELS, NONE, Quirk, REDUCED};
use crate::sandbox::{ok_problem, program};
use crate::support::{Scene, assert_has, message};

#[test]
fn a_second_of_work_is_measured_within_three_percent() {
    let scene = ok_problem("[limits]\ntime = '10s'", "");
    scene.write("a.c", program("burn(1);"));
    for host in LEVELS {
        let measured = figure(&host.expect(&scene, "p a.c", "AC"), "cpu_ms");
        println!("{host:?}: {measured} ms");
        assert!((970.0..1030.0).contains(&measured), "{host:?}: {measured}");
    }
}

#[test]
fn the_message_tells_spinning_from_sleeping_and_blocking() {
    let scene = ok_problem("[limits]\ntime = '100ms'", "");
    scene.write("spin.c", program("burn(20);"));
    scene.write("sleep.c", program("sleep(20);"));
    scene.write(
        "block.c",
        program("int ends[2]; alarm(20); pipe(ends); read(ends[0], ends, 1);"),
    );
    for host in LEVELS {
        let results = host.expect_all(&scene, "p spin.c sleep.c block.c -j 3", &["TLE"; 3]);
        assert_has(message(&results[0]), "CPU time");
        assert!(figure(&results[0], "cpu_ms") < 1000.0);
        for result in &results[1..] {
            assert_has(message(result), "idle");
            assert_has(message(result), "wall clock");
        }
    }
}

#[test]
fn the_time_of_children_counts_however_they_end() {
    let scene = ok_problem("[limits]\ntime = '5s'", "");
    // The parent learns by a pipe, not by waiting, that two children have done their work.
    let children = |prelude, ending| {
        program(&format!(
            "int ends[2]; pipe(ends); {prelude}
            for (int i = 0; i < 2; i++) if (fork() == 0) {{ burn(0.1); close(ends[1]); {ending} _exit(0); }}
            close(ends[1]); read(ends[0], ends, 1);"
        ))
    };
    scene.write("unwaited.c", children("", ""));
    scene.write("outliving.c", children("", "sleep(20);"));
    scene.write(
        "ignored.c",
        children("signal(SIGCHLD, SIG_IGN);", "usleep(100000);")
            .replace("puts(\"ok\")", "usleep(300000); puts(\"ok\")"),
    );
    for host in LEVELS {
        for result in host.expect_all(&scene, "p unwaited.c outliving.c ignored.c", &["AC"; 3]) {
            let measured = figure(&result, "cpu_ms");
            assert!((195.0..280.0).contains(&measured), "{host:?}: {result:#}");
        }
    }
}

#[test]
fn more_jobs_than_cores_change_no_verdict() {
    let scene = Scene::new();
    scene.problem("p", "[limits]\ntime = '200ms'", &[("", "ok"); 16]);
    scene.write("a.c", program("burn(0.12);"));
    // All sixteen on one core pass the wall limit of 1.4 s, so each must be run again alone.
    on_one_core(|| {
        for host in LEVELS {
            host.expect(&scene, "p a.c -j 16", "AC");
        }
    });
}

#[test]
fn other_judges_on_the_same_core_change_no_verdict() {
    let scene = ok_problem("[limits]\ntime = '200ms'", "");
    scene.write("a.c", program("burn(0.15);"));
    FULL.expect(&scene, "p a.c", "AC");
    // Each is starved past its wall limit even when it runs nothing else.
    on_one_core(|| {
        std::thread::scope(|threads| {
            for _ in 0..12 {
                threads.spawn(|| FULL.expect(&scene, "p a.c -j 1", "AC"));
            }
        });
    });
}

fn on_one_core(work: impl FnOnce()) {
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let mut one_core = rustix::thread::CpuSet::new();
    one_core.set((0..).find(|core| allowed.is_set(*core)).unwrap());
    rustix::thread::sched_setaffinity(None, &one_core).unwrap();
    work();
    rustix::thread::sched_setaffinity(None, &allowed).unwrap();
}

#[test]
fn a_time_near_the_limit_is_confirmed_by_a_second_run() {
    let scene = ok_problem("[limits]\ntime = '200ms'", "");
    // Only without isolation can a run leave a tally.
    for (name, seconds) in [("near", 0.17), ("far", 0.01)] {
        let tally = scene.path(name);
        scene.write(
            &format!("{name}.c"),
            program(&format!(
                "write(fileno(fopen({tally:?}, \"a\")), \"x\", 1); burn({seconds});"
            )),
        );
    }
    NONE.expect_all(&scene, "p near.c far.c -j 2", &["AC"; 2]);
    assert_eq!([scene.read("near"), scene.read("far")], ["xx", "x"]);
}

#[test]
fn processes_are_capped() {
    let scene = ok_problem("[limits]\ntime = '10s'", "");
    let body = r#"for (int i = 0; i < 180; i++) {
            int child = fork();
            if (child < 0) return puts(i > 100 ? "ok" : "early"), 0;
            if (child == 0) return sleep(20), 0;
        }
        return sleep(20), 0;"#;
    scene.write("a.c", program(body));
    for host in [FULL, Host("full", Quirk::OtherUser)] {
        host.expect(&scene, "p a.c", "AC");
    }
    for host in [REDUCED, NONE] {
        assert_has(message(&host.expect(&scene, "p a.c", "RE")), "processes");
    }
}
