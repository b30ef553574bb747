//! Memory is what the run itself has resident.

use serde_json::Value;

use super::figure;
use crate::sandbox::hosts::{HOSTS, LEVELS, NONE, UNFILTERED, shared_library};
use crate::sandbox::{ok_problem, program, program_with};
use crate::support::{JUDGE, Ran, assert_has, message};

const LIMIT: &str = "[limits]\ntime = '10s'\nmemory = '256MiB'";
const SMALL_LIMIT: &str = "[limits]\ntime = '10s'\nmemory = '32MiB'\noutput = '200MiB'";

fn mebibytes(result: &Value) -> f64 {
    figure(result, "memory_kib") / 1024.0
}

#[test]
fn a_filled_global_array_is_mle_and_a_null_pointer_is_not_on_any_host() {
    let scene = ok_problem(LIMIT, "");
    let array = "char array[800 * MIB];";
    scene.write(
        "filled.c",
        program_with(array, "touch(array, sizeof array);"),
    );
    scene.write("sparse.c", program_with(array, "touch(array, MIB);"));
    scene.write("null.c", program("*(volatile int *)(long)(argc - 1) = 1;"));
    for host in HOSTS.into_iter().chain([NONE]) {
        let results = host.expect_all(&scene, "p filled.c sparse.c null.c", &["MLE", "AC", "RE"]);
        assert!(
            mebibytes(&results[0]) < 700.0,
            "{host:?}: it was not stopped"
        );
        assert_has(message(&results[2]), "SIGSEGV");
    }
}

#[test]
fn runtimes_fit_in_the_limit_until_they_grow_past_it() {
    let scene = ok_problem(LIMIT, "");
    let java = |body| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ {body} System.out.println(\"ok\"); }} }}"
        )
    };
    scene.write("small/Main.java", java(""));
    scene.write("small.js", "console.log('ok')");
    scene.write(
        "small.go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"ok\") }",
    );
    scene.write("big/Main.java", java("long[][] all = new long[600][]; for (int i = 0; i < 600; i++) all[i] = new long[1 << 17];"));
    scene.write(
        "big.js",
        "const all = []; for (let i = 0; i < 600; i++) all.push(Buffer.alloc(1 << 20, 1));",
    );
    scene.write("big.cpp", "#include <vector>\nint main() { std::vector<long> all; while (all.size() < 60000000) all.push_back(1); return all[5]; }");
    for host in LEVELS {
        host.expect_all(&scene, "p small/Main.java small.js small.go", &["AC"; 3]);
        host.expect_all(&scene, "p big/Main.java big.js big.cpp -j 1", &["MLE"; 3]);
    }
}

#[test]
fn a_hundred_mebibytes_are_measured_within_five() {
    let scene = ok_problem(LIMIT, "");
    scene.write("a.c", program("touch(malloc(100 * MIB), 100 * MIB);"));
    for host in LEVELS {
        let measured = mebibytes(&host.expect(&scene, "p a.c", "AC"));
        println!("{host:?}: {measured} MiB");
        assert!((100.0..105.0).contains(&measured), "{host:?}: {measured}");
    }
}

#[test]
fn a_tiny_program_is_tiny_after_a_large_one_and_under_a_large_judge() {
    let scene = ok_problem(LIMIT, "");
    scene.write("large.c", program("touch(malloc(200 * MIB), 200 * MIB);"));
    scene.write("tiny.c", program(""));
    let ballast = "char ballast[200 << 20];
        __attribute__((constructor)) void fill(void) { __builtin_memset(ballast, 1, sizeof ballast); }";
    let ballast = shared_library(&scene, "ballast", ballast);
    for host in LEVELS {
        // The first run builds them, so that no compiler is loaded with the ballast.
        host.expect_all(&scene, "p large.c tiny.c", &["AC"; 2]);
        let ran = host.output(
            host.run_command(&scene, "p large.c tiny.c -j 1")
                .env("LD_PRELOAD", &ballast),
        );
        let results = host.results(&ran, &["AC"; 2]);
        let sizes = [&results[0], &results[1]].map(mebibytes);
        println!("{host:?}: {sizes:?} MiB");
        assert!(sizes[0] > 200.0 && sizes[1] < 6.0, "{host:?}: {sizes:?}");
    }
}

#[test]
fn the_size_of_the_slot_is_never_a_program_s_mle() {
    let scene = ok_problem("[limits]\nmemory = '2MiB'", "");
    scene.write("a.c", program(""));
    for host in LEVELS {
        host.expect(&scene, "p a.c", "AC");
    }
}

#[test]
fn the_stack_may_use_the_memory_limit_and_no_more() {
    let scene = ok_problem(LIMIT, "");
    let descend = "int descend(int depth) { volatile char frame[100]; frame[0] = 1; return depth ? descend(depth - 1) + frame[0] : 0; }";
    scene.write(
        "deep.c",
        program_with(descend, "CHECK(descend(1000000) == 1000000);"),
    );
    scene.write(
        "deeper.c",
        program_with(descend, "CHECK(descend(5000000));"),
    );
    for host in LEVELS {
        let ran = host.run_after(&scene, "ulimit -S -s 8192", "p deep.c deeper.c");
        host.results(&ran, &["AC", "MLE"]);
    }
}

#[test]
fn a_crash_under_a_hard_stack_limit_names_it_and_does_not_outlive_it() {
    let scene = ok_problem(LIMIT, "");
    let body = "volatile char frame[32 << 20]; for (int i = sizeof frame; i > 0;) frame[--i] = 1;";
    scene.write("a.c", program(body));
    let judged_after = |prelude: &str| {
        let script = format!("{prelude}; exec \"$0\" run p a.c --json");
        let ran = scene.start("sh").args(["-c", &script, JUDGE]).output();
        Ran::from(ran.unwrap()).json()["results"][0].take()
    };
    // A judge with the right to lift the limit does so.
    let held = judged_after("ulimit -s 8192");
    if held["verdict"] != "AC" {
        assert_has(message(&held), "its stack was held to 8 MiB");
    }
    assert_eq!(judged_after("true")["verdict"], "AC");
}

#[test]
fn a_soft_limit_on_the_judge_s_address_space_is_not_a_run_s() {
    let scene = ok_problem(LIMIT, "");
    let body =
        "CHECK(mmap(0, 8192 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);";
    scene.write("a.c", program(body));
    for host in LEVELS {
        let ran = host.run_after(&scene, "ulimit -S -v 6000000", "p a.c");
        host.results(&ran, &["AC"]);
    }
}

#[test]
fn threads_start_under_a_limit_larger_than_the_machine() {
    let scene = ok_problem("", "");
    let body = "pthread_t thread; for (int i = 0; i < 20; i++) CHECK(pthread_create(&thread, 0, nothing, 0) == 0);";
    scene.write(
        "a.c",
        program_with("void *nothing(void *p) { return p; }", body),
    );
    for host in LEVELS {
        host.expect(&scene, "p a.c --memory-limit 1024GiB", "AC");
    }
}

#[test]
fn processes_add_up_but_shared_pages_count_once() {
    let scene = ok_problem(SMALL_LIMIT, "");
    let fill = "touch(malloc(16 * MIB), 16 * MIB);";
    let children = |work| {
        format!(
            "for (int i = 0; i < 4; i++) if (fork() == 0) {{ {work} _exit(0); }} while (wait(0) > 0);"
        )
    };
    scene.write("apart.c", program(&children(format!("{fill} sleep(15);"))));
    scene.write(
        "shared.c",
        program(&format!("{fill} {}", children("usleep(200000);".into()))),
    );
    scene.write(
        "vfork.c",
        program(&format!(
            "{fill} if (vfork() == 0) {{ usleep(200000); _exit(0); }}"
        )),
    );
    for host in UNFILTERED {
        host.expect_all(&scene, "p apart.c shared.c vfork.c", &["MLE", "AC", "AC"]);
    }
}

#[test]
fn a_thread_is_watched_after_the_first_one_has_exited() {
    let scene = ok_problem(SMALL_LIMIT, "");
    let work = "void *work(void *p) { usleep(50000); touch(malloc(64 * MIB), 64 * MIB); sleep(20); return p; }";
    scene.write(
        "a.c",
        program_with(
            work,
            "pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_exit(0);",
        ),
    );
    for host in LEVELS {
        assert!(figure(&host.expect(&scene, "p a.c", "MLE"), "wall_ms") < 15_000.0);
    }
}

#[test]
fn files_that_are_read_written_or_mapped_are_not_memory() {
    let scene = ok_problem(SMALL_LIMIT, &"x".repeat(64 << 20));
    let copy = r#"static char chunk[1 << 16];
        int file = creat("copy", 0666);
        for (long length; (length = read(0, chunk, sizeof chunk)) > 0;) CHECK(write(file, chunk, length) == length);"#;
    let map = |flags| format!("char *input = mmap(0, 64 * MIB, {flags}, MAP_PRIVATE, 0, 0);");
    let scan = "for (long i = 0; i < 64 * MIB; i++) CHECK(input[i] == 'x'); usleep(100000);";
    scene.write("copy.c", program(copy));
    scene.write("map.c", program(&format!("{} {scan}", map("PROT_READ"))));
    scene.write(
        "overwrite.c",
        program(&format!(
            "{} touch(input, 64 * MIB); sleep(15);",
            map("PROT_WRITE")
        )),
    );
    for host in LEVELS {
        host.expect_all(&scene, "p copy.c map.c overwrite.c", &["AC", "AC", "MLE"]);
    }
}
