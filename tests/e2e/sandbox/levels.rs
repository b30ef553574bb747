//! Choosing a level, and ordinary programs at each.

use super::hosts::{HOSTS, Host, LEVELS, NONE, Quirk};
use super::{ok_problem, program, program_with};
use crate::support::{Scene, assert_has, message};

#[test]
fn auto_takes_full_where_it_can() {
    let scene = ok_problem("", "");
    scene.write("a.c", program(""));
    assert_eq!(scene.run("p a.c")["isolation"], "full");
}

#[test]
fn without_landlock_or_namespaces_the_level_is_none_and_is_stated() {
    let scene = ok_problem("", "");
    scene.write("a.c", program(""));
    Host("none", Quirk::LandlockAbi(0)).expect(&scene, "p a.c", "AC");
}

#[test]
fn a_named_level_is_refused_with_the_reason_and_the_fix() {
    let scene = ok_problem("", "");
    scene.write("a.c", program(""));
    for (level, quirk, reason, fix) in [
        (
            "full",
            Quirk::RefusesNamespaces,
            "cannot make namespaces",
            "seccomp=unconfined",
        ),
        ("full", Quirk::RefusesMounts, "cannot mount", "sysctl"),
        (
            "reduced",
            Quirk::LandlockAbi(0),
            "Landlock is missing",
            "lsm=",
        ),
    ] {
        let host = Host(level, quirk);
        let mut command = host.command(&scene, &format!("run p a.c --sandbox {level}"));
        host.output(&mut command).exits(3).says(reason).says(fix);
    }
}

#[test]
fn ordinary_system_calls_work_on_every_host() {
    let scene = ok_problem("", "7");
    let body = r#"
        int number = 0, status, pair[2];
        CHECK(fscanf(fopen("/dev/stdin", "r"), "%d", &number) == 1 && number == 7);
        CHECK(freopen("/dev/stdout", "w", stdout) && fopen("/dev/null", "w") && fopen("/dev/urandom", "r"));
        CHECK(fopen("/proc/self/maps", "r") && fopen("/proc/self/exe", "r"));
        CHECK(fgetc(fopen("/proc/cpuinfo", "r")) != EOF);
        char path[4096];
        sprintf(path, "%s/scratch", getenv("TMPDIR"));
        CHECK(fopen(path, "w") && mkdir("folder", 0777) == 0);
        int file = creat("folder/file", 0666);
        CHECK(ftruncate(file, 5) == 0 && fchmod(file, 0600) == 0 && futimens(file, 0) == 0);
        CHECK(rename("folder/file", "moved") == 0);
        CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
        pthread_t thread;
        CHECK(pthread_create(&thread, 0, nothing, 0) == 0 && pthread_join(thread, 0) == 0);
        status = system("exit 3");
        CHECK(WEXITSTATUS(status) == 3);
        signal(SIGUSR1, note);
        CHECK(raise(SIGUSR1) == 0 && kill(getpid(), SIGUSR1) == 0 && noted == 2);"#;
    let definitions =
        "volatile int noted; void note(int s) { noted++; } void *nothing(void *p) { return p; }";
    scene.write("a.c", program_with(definitions, body));
    scene.write("abort.c", program("abort();"));
    for host in HOSTS.into_iter().chain([NONE]) {
        let results = host.expect_all(&scene, "p a.c abort.c", &["AC", "RE"]);
        assert_has(message(&results[1]), "SIGABRT");
    }
}

#[test]
fn holding_landlock_back_brings_in_the_filters_for_old_kernels() {
    let scene = ok_problem("", "");
    scene.write(
        "a.c",
        program(r#"CHECK(creat("own", 0666) >= 0); CHECK(truncate("own", 0) == 0);"#),
    );
    scene.write("b.c", program("int child = fork(); if (!child) { sleep(20); return 0; } CHECK(kill(child, SIGKILL) == 0);"));
    // A `CHECK` that fails prints its own text.
    let oldest =
        Host("reduced", Quirk::LandlockAbi(2)).expect_all(&scene, "p a.c b.c", &["WA", "WA"]);
    assert_has(message(&oldest[0]), ":truncate(");
    assert_has(message(&oldest[1]), ":kill(child,");
    let older =
        Host("reduced", Quirk::LandlockAbi(4)).expect_all(&scene, "p a.c b.c", &["AC", "WA"]);
    assert_has(message(&older[1]), ":kill(child,");
}

#[test]
fn a_cache_that_only_its_owner_may_read_works() {
    for host in LEVELS {
        let scene = Scene::with_own_cache();
        scene
            .problem("p", "", &[("", "ok")])
            .write("a.c", program(""));
        host.results(&host.run_after(&scene, "umask 077", "p a.c"), &["AC"]);
    }
}
