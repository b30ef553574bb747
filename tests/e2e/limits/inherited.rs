//! A hard limit that the judge inherits is never a verdict, and changes no run that it did not touch.

use crate::sandbox::hosts::{
    EVERY_LEVEL, FULL, Host, LEVELS, Quirk, as_same_user, refuse_on_this_thread,
};
use crate::sandbox::{ok_problem, program, program_with};
use crate::support::{JUDGE, Ran, Scene, assert_has, message};

const LIMITS: &str = "[limits]\ntime = '5s'\nmemory = '256MiB'";

/// Under `ulimit {limit}`, each of `touched` gets a `JE` that names it, and others their own verdicts.
#[track_caller]
fn check(hosts: &[Host], limit: &str, named: &str, touched: &[String]) {
    let scene = ok_problem(LIMITS, "");
    scene
        .write("right.c", program(""))
        .write("wrong.c", program("CHECK(0);"))
        .write("null.c", program("*(volatile int *)(long)(argc - 1) = 1;"))
        .write("broken.c", "int main(void) { return nothing; }");
    let mut arguments = String::from("p right.c wrong.c null.c broken.c");
    let mut verdicts = vec!["AC", "WA", "RE", "CE"];
    let mut unlimited = verdicts.clone();
    for (number, source) in touched.iter().enumerate() {
        scene.write(&format!("{number}.c"), source);
        arguments += &format!(" {number}.c");
        verdicts.push("JE");
        unlimited.push("AC");
    }
    for host in hosts {
        host.expect_all(&scene, &arguments, &unlimited);
        let ran = host.run_after(&scene, &format!("ulimit {limit}"), &arguments);
        for result in &host.results(&ran.exits(3), &verdicts)[4..] {
            assert_has(message(result), named);
        }
    }
}

#[test]
fn a_limit_on_file_size() {
    let writes = |prelude, target| {
        program(&format!(
            "static char chunk[3 * MIB]; {prelude} memset(chunk, ' ', sizeof chunk); int file = {target};
            write(file, chunk, sizeof chunk); CHECK(lseek(file, 0, SEEK_CUR) == sizeof chunk);"
        ))
    };
    let touched = [
        program(r#"printf("%3000000s", "");"#),
        writes("", r#"creat("file", 0600)"#),
        writes("signal(SIGXFSZ, SIG_IGN);", "1"),
    ];
    // The shell counts in blocks of 512 bytes.
    check(
        &EVERY_LEVEL,
        "-f 2048",
        "file size was held to 1 MiB",
        &touched,
    );
}

#[test]
fn a_limit_on_cpu_time() {
    let in_child =
        "int status; if (!fork()) burn(1.4), _exit(0); wait(&status); CHECK(status == 0);";
    let touched = [program("burn(1.4);"), program(in_child)];
    check(&[FULL], "-t 1", "CPU time was held to 1 s", &touched);
}

#[test]
fn a_limit_on_address_space_or_data() {
    let reserve = "char *all = mmap(0, 8192 * MIB, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);";
    let touched = [
        program(&format!("{reserve} touch(all, 1);")),
        program(&format!("{reserve} CHECK(all != MAP_FAILED);")),
        program_with("char array[1900 * MIB];", "touch(array, 1);"),
    ];
    check(
        &LEVELS,
        "-v 1536000",
        "address space was held to 1500 MiB",
        &touched,
    );
    check(
        &[FULL],
        "-d 1536000",
        "data size was held to 1500 MiB",
        &touched,
    );
}

#[test]
fn a_limit_on_open_files() {
    let touched = [program("for (int i = 0; i < 500; i++) CHECK(dup(0) > 0);")];
    check(&LEVELS, "-n 200", "open files was held to 200", &touched);
}

/// As a user who has no right to lift it, started by `prlimit {limit}`.
fn judged_as_other_user(
    scene: &Scene,
    level: &'static str,
    limit: &str,
    arguments: &str,
    verdicts: &[&str],
) -> Vec<serde_json::Value> {
    let host = Host(level, Quirk::OtherUser);
    let judge = host.run_command(scene, arguments);
    let mut limited = scene.start("prlimit");
    limited
        .arg(limit)
        .arg(judge.get_program())
        .args(judge.get_args());
    limited.envs(
        judge
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    host.results(
        &as_same_user(host, &mut limited).output().unwrap().into(),
        verdicts,
    )
}

#[test]
fn a_limit_on_the_stack() {
    let scene = ok_problem(LIMITS, "");
    let descend = "int descend(int depth) { volatile char frame[100]; frame[0] = 1; return depth ? descend(depth - 1) + frame[0] : 0; }";
    let raises = "struct rlimit all = {-1, -1}; if (setrlimit(RLIMIT_STACK, &all)) return 1;";
    scene
        .write("deep.c", program_with(descend, "CHECK(descend(1000000));"))
        .write("raises.c", program(raises))
        .write("null.c", program("*(volatile int *)(long)(argc - 1) = 1;"));
    for level in ["full", "reduced"] {
        let (solutions, verdicts) = ("p deep.c raises.c null.c", ["JE", "JE", "RE"]);
        let results = judged_as_other_user(&scene, level, "--stack=8388608", solutions, &verdicts);
        assert_has(message(&results[0]), "its stack was held to 8 MiB");
    }
}

#[test]
fn a_limit_on_processes() {
    let scene = ok_problem(LIMITS, "");
    let forks = "for (int i = 0; i < 120; i++) { int child = fork(); CHECK(child >= 0); if (!child) sleep(20), _exit(0); }";
    scene
        .write("forks.c", program(forks))
        .write("wrong.c", program("CHECK(0);"));
    for level in ["full", "reduced"] {
        let results = judged_as_other_user(
            &scene,
            level,
            "--nproc=110",
            "p forks.c wrong.c -j 1",
            &["JE", "WA"],
        );
        assert_has(message(&results[0]), "processes was held to 110");
    }
}

#[test]
fn a_compiler_a_checker_and_an_input_that_meet_a_limit_name_it() {
    let spec = "[checker]\nkind = 'program'\nsource = 'c.c'";
    let scene = Scene::with_own_cache();
    scene
        .problem("p", spec, &[("", "ok")])
        .problem("large", "", &[(&"x\n".repeat(1 << 20), "ok")]);
    scene
        .write("p/c.c", program(r#"fprintf(stderr, "%3000000s", "");"#))
        .write("a.c", program(""))
        .write("table.c", program_with("char table[3 * MIB] = {1};", ""));
    for arguments in ["p a.c", "large a.c", "p table.c"] {
        let results = FULL.results(
            &FULL.run_after(&scene, "ulimit -f 2048", arguments),
            &["JE"],
        );
        assert_has(message(&results[0]), "file size was held to 1 MiB");
    }
}

#[test]
fn without_ptrace_a_failure_under_a_limit_is_not_blamed_on_the_solution() {
    let scene = ok_problem(LIMITS, "");
    scene
        .write("right.c", program(""))
        .write("crash.c", program("abort();"));
    refuse_on_this_thread(libc::SYS_ptrace, Vec::new(), libc::EPERM);
    FULL.expect_all(&scene, "p right.c crash.c", &["AC", "RE"]);
    let ran = FULL.run_after(&scene, "ulimit -n 200", "p right.c crash.c");
    assert_has(
        message(&FULL.results(&ran, &["AC", "JE"])[1]),
        "can't rule out",
    );
}

#[test]
fn the_doctor_lists_inherited_limits() {
    let scene = Scene::new();
    let ran = scene
        .start("prlimit")
        .args(["--nofile=200", JUDGE, "doctor"])
        .output();
    Ran::from(ran.unwrap())
        .says("Inherited limits")
        .says("ulimit -Hn");
}

#[test]
fn a_toolchain_that_cannot_start_under_a_limit_names_it() {
    let scene = Scene::with_own_cache();
    scene
        .problem("p", "", &[("", "ok")])
        .write("a.js", "console.log('ok')");
    let results = FULL.results(
        &FULL.run_after(&scene, "ulimit -v 204800", "p a.js -j 1"),
        &["JE"],
    );
    assert_has(message(&results[0]), "address space was held to 200 MiB");
}

#[test]
fn a_limit_on_file_size_does_not_kill_the_judge_itself() {
    let scene = Scene::with_own_cache();
    scene.write("a.c", program(""));
    let ran = FULL.run_after(&scene, "ulimit -f 1", "chess960 a.c");
    ran.exits(3).says("File too large");
}

#[test]
fn a_crash_that_only_looks_like_a_refusal_is_the_solutions() {
    let scene = ok_problem(LIMITS, "");
    let descend = "int descend(int depth) { volatile char frame[100]; frame[0] = 1; return descend(depth + 1) + frame[0]; }";
    let overrun = "char *page = mmap(0, 4 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        munmap(page + MIB, MIB); write(1, page, 4 * MIB);";
    scene
        .write("endless.c", program_with(descend, "descend(0);"))
        .write("overrun.c", program(overrun));
    for host in LEVELS {
        let ran = host.run_after(&scene, "ulimit -v 4000000", "p endless.c overrun.c");
        host.results(&ran, &["MLE", "WA"]);
    }
}
