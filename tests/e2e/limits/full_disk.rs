//! Where a run's folder is on the cache's disk, that disk can fail the run.

use seccompiler::{SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};

use crate::sandbox::hosts::{REDUCED, refuse_on_this_thread, shared_library};
use crate::sandbox::{ok_problem, program, program_with};
use crate::support::{JUDGE, Ran, Scene, assert_has, column, message};

/// Writes 16 MiB to a file in one call, and notes whether that worked.
const WRITE: &str = r#"static char chunk[16 * MIB]; int file = open("file", O_CREAT | O_RDWR, 0600);
    int whole = write(file, chunk, sizeof chunk) == sizeof chunk;"#;

/// Judges with the cache on a small tmpfs, and then again, with no `--rerun`, once there is room.
#[track_caller]
fn check(scene: &Scene, size: &str, arguments: &str, cramped: &[&str], roomy: &[&str]) {
    let script = format!(
        r#"mkdir -p "$JUDGE_CACHE_DIR" && mount -t tmpfs -o {size} tmpfs "$JUDGE_CACHE_DIR" || exit 99
        "$0" run {arguments} --json --sandbox $1 > cramped.json; echo $? > code
        mount -o remount,size=900m,nr_inodes=99999 "$JUDGE_CACHE_DIR" && "$0" run {arguments} --json --sandbox $1"#
    );
    for level in ["reduced", "none"] {
        let mut command = scene.start("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &script,
            JUDGE,
            level,
        ]);
        let later = Ran::from(command.output().unwrap()).json();
        let first: serde_json::Value = serde_json::from_str(&scene.read("cramped.json")).unwrap();
        assert_eq!(
            column(&first["results"], "verdict"),
            cramped,
            "{level}: {first:#}"
        );
        assert_eq!(scene.read("code"), "3\n");
        for result in first["results"].as_array().unwrap() {
            if result["verdict"] == "JE" {
                assert_has(message(result), "the disk is full");
            }
        }
        assert_eq!(
            column(&later["results"], "verdict"),
            roomy,
            "{level}: {later:#}"
        );
    }
}

fn scene(spec: &str) -> Scene {
    let scene = Scene::with_own_cache();
    scene.problem("p", spec, &[("", "ok")]);
    scene
}

#[test]
fn a_solution_that_finds_the_disk_full_is_judged_once_there_is_room() {
    let scene = scene("");
    let maps = r#"int file = open("file", O_CREAT | O_RDWR, 0600); ftruncate(file, 16 * MIB);
        touch(mmap(0, 16 * MIB, PROT_WRITE, MAP_SHARED, file, 0), 16 * MIB);"#;
    scene
        .write(
            "exits.c",
            program(&format!("{WRITE} if (!whole) return 1;")),
        )
        .write(
            "deletes.c",
            program(&format!(
                "{WRITE} unlink(\"file\"); close(file); CHECK(whole);"
            )),
        )
        .write("maps.c", program(maps))
        .write(
            "wrong.c",
            program(r#"write(open("/dev/full", O_WRONLY), "x", 1); CHECK(0);"#),
        )
        .write("right.c", program(""));
    let solutions = "p exits.c deletes.c maps.c wrong.c right.c -j 1";
    check(
        &scene,
        "size=12m",
        solutions,
        &["JE", "JE", "JE", "WA", "AC"],
        &["AC", "AC", "AC", "WA", "AC"],
    );
}

#[test]
fn a_disk_with_no_inode_left_is_full() {
    let scene = scene("");
    let files = r#"char name[9]; for (int i = 0; i < 500; i++) { sprintf(name, "%d", i); CHECK(!close(creat(name, 0600))); }"#;
    scene.write("a.c", program(files));
    check(&scene, "size=900m,nr_inodes=200", "p a.c", &["JE"], &["AC"]);
}

#[test]
fn a_checker_that_finds_the_disk_full_neither_rejects_nor_accepts() {
    let scene = scene("[checker]\nkind = 'program'\nsource = 'c.c'");
    scene.write("a.c", program(""));
    for (code, verdict) in [("!whole", "AC"), ("whole", "WA")] {
        scene.write(
            "p/c.c",
            program(&format!("{WRITE} unlink(\"file\"); return {code};")),
        );
        check(&scene, "size=12m", "p a.c", &["JE"], &[verdict]);
    }
}

#[test]
fn a_build_that_finds_the_disk_full_is_not_ce() {
    let scene = scene("");
    // A compiler that hides the cause of its failure.
    let build = r#"build = ["/bin/sh", "-c", "gcc *.c -o \"$0\" 2>/dev/null", "{binary}"]"#;
    scene.write("judge.toml", format!("[languages.c]\n{build}"));
    scene.write("a.c", program_with("char table[16 * MIB] = {1};", ""));
    check(&scene, "size=12m", "p a.c", &["JE"], &["AC"]);
}

#[test]
fn a_quota_that_is_used_up_is_named() {
    // Only root can set a quota, so the kernel's two answers are imitated.
    let says_quotas_are_on = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <sys/syscall.h>
        long syscall(long number, long a, long b, long c, long d, long e, long f) {
            long (*real)(long, ...) = dlsym(RTLD_NEXT, \"syscall\");
            return number == SYS_quotactl_fd ? 0 : real(number, a, b, c, d, e, f);
        }";
    let length = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 16 << 20);
    let rule = SeccompRule::new(vec![length.unwrap()]).unwrap();
    let scene = ok_problem("", "");
    scene
        .write("a.c", program(&format!("{WRITE} CHECK(whole);")))
        .write("wrong.c", program("CHECK(0);"));
    let library = shared_library(&scene, "quota", says_quotas_are_on);
    refuse_on_this_thread(libc::SYS_write, vec![rule], libc::EDQUOT);
    let ran = REDUCED.output(
        REDUCED
            .run_command(&scene, "p a.c wrong.c")
            .env("LD_PRELOAD", library),
    );
    assert_has(message(&REDUCED.results(&ran, &["JE", "WA"])[0]), "quota");
}
