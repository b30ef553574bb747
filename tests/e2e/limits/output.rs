//! Output is limited wherever it goes.

use std::fs;
use std::io::Read;
use std::time::Duration;

use crate::sandbox::hosts::{EVERY_LEVEL, Host, LEVELS, Quirk};
use crate::sandbox::{ok_problem, program};
use crate::support::{Scene, assert_has, column, message};

const LIMIT: &str = "[limits]\ntime = '10s'\noutput = '1MiB'";

/// Writes `chunks` times 64 KiB to the descriptor that `target` gives each time.
fn flood(prelude: &str, target: &str, chunks: u32) -> String {
    program(&format!(
        "static char chunk[1 << 16], name[20]; {prelude}
        for (int i = 0; i < {chunks}; i++) sprintf(name, \"%d\", i), write({target}, chunk, sizeof chunk);
        sleep(20);"
    ))
}

#[test]
fn a_flood_is_ole_wherever_it_goes_and_however_the_error_is_taken() {
    let scene = ok_problem(LIMIT, "");
    let file = r#"int file = creat("file", 0666);"#;
    let deaf = "signal(SIGXFSZ, SIG_IGN);";
    let floods = [
        ("stdout", flood("", "1", 100)),
        ("stderr", flood("", "2", 100)),
        ("file", flood(file, "file", 100)),
        ("deaf", flood(deaf, "1", 100)),
        ("deaf-file", flood(&format!("{deaf} {file}"), "file", 100)),
        ("many-files", flood("", "creat(name, 0666)", 100)),
        (
            "temporary",
            flood(r#"chdir(getenv("TMPDIR"));"#, "creat(name, 0666)", 100),
        ),
        (
            "nameless",
            flood("", r#"open(".", O_TMPFILE | O_WRONLY, 0600)"#, 100),
        ),
        ("together", flood("", "1 + i % 2", 20)),
        (
            "deep",
            program(r#"for (int i = 0; i < 300; i++) mkdir("d", 0700), chdir("d");"#),
        ),
    ];
    let mut arguments = String::from("p");
    for (name, source) in &floods {
        scene.write(&format!("{name}.c"), source);
        arguments += &format!(" {name}.c");
    }
    for host in LEVELS {
        for result in host.expect_all(&scene, &arguments, &["OLE"; 10]) {
            assert!(
                super::figure(&result, "wall_ms") < 15_000.0,
                "{host:?}: {result:#}"
            );
        }
    }
}

#[test]
fn output_of_exactly_the_limit_is_accepted() {
    let scene = ok_problem(LIMIT, "");
    let padded = |length| program(&format!("printf(\"%*s\", {length} - 3, \"\");"));
    scene
        .write("exact.c", padded(1 << 20))
        .write("over.c", padded((1 << 20) + 1));
    for host in LEVELS {
        host.expect_all(&scene, "p exact.c over.c", &["AC", "OLE"]);
    }
}

#[test]
fn files_that_pass_the_limit_only_for_a_moment_are_ole_every_time() {
    let scene = Scene::new();
    scene.problem("p", LIMIT, &[("", "ok"); 5]);
    let five_files = |open: &str, length: &str, rounds: u32| {
        program(&format!(
            r#"static char chunk[MIB], name[] = "0"; int files[5];
            for (int round = 0; round < {rounds}; round++) {{
                for (int i = 0; i < 5; i++) *name = '0' + i, write(files[i] = {open}, chunk, {length});
                for (int i = 0; i < 5; i++) *name = '0' + i, unlink(name), close(files[i]);
            }}"#
        ))
    };
    let (named, nameless) = (
        "creat(name, 0600)",
        r#"open(".", O_TMPFILE | O_WRONLY, 0600)"#,
    );
    scene
        .write("barely.c", five_files(named, "MIB / 5 + 1", 1))
        .write("nameless.c", five_files(nameless, "MIB / 4", 1))
        .write("reuses.c", five_files(named, "MIB / 6", 4))
        .write(
            "discards.c",
            five_files(r#"open("/dev/null", O_WRONLY)"#, "MIB", 1),
        );
    let others = [
        Host("full", Quirk::OtherUser),
        Host("reduced", Quirk::OtherUser),
    ];
    for host in EVERY_LEVEL.into_iter().chain(others) {
        let verdicts = ["OLE", "OLE", "AC", "AC"];
        let results = host.expect_all(
            &scene,
            "p barely.c nameless.c reuses.c discards.c",
            &verdicts,
        );
        for (result, verdict) in results.iter().zip(verdicts) {
            assert_eq!(
                column(&result["tests"], "verdict"),
                [verdict; 5],
                "{host:?}"
            );
        }
    }
}

#[test]
fn too_many_files_and_too_deep_folders_name_their_own_limits() {
    let scene = ok_problem(LIMIT, "");
    let many = r#"char name[9]; for (int i = 0; i < 17000; i++) sprintf(name, "%d", i), close(creat(name, 0600));"#;
    let deep = r#"for (int i = 0; i < 70; i++) mkdir("d", 0700), chdir("d");"#;
    scene
        .write("many.c", program(many))
        .write("deep.c", program(deep));
    for host in EVERY_LEVEL {
        let results = host.expect_all(&scene, "p many.c deep.c", &["OLE"; 2]);
        assert_has(message(&results[0]), "more than 16384 files");
        assert_has(message(&results[1]), "nested more than 64 deep");
    }
}

fn peak_kib(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

#[test]
fn a_flood_fills_neither_the_judge_s_memory_nor_the_cache() {
    let scene = Scene::with_own_cache();
    scene.problem(
        "p",
        "[limits]\ntime = '10s'\noutput = '128MiB'",
        &[("", "ok")],
    );
    scene.write("a.c", flood("", "1", 4096));
    scene.write(
        "b.c",
        flood(r#"int file = creat("file", 0666);"#, "file", 4096),
    );
    for host in LEVELS {
        let mut judge = host.spawn(&mut host.run_command(&scene, "p a.c b.c"));
        let (pid, mut stdout) = (judge.id(), judge.stdout.take().unwrap());
        let reader = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            stdout.read_to_end(&mut bytes).map(|_| bytes).unwrap()
        });
        let mut peak = 0;
        while let Some(now) = peak_kib(pid) {
            peak = now;
            std::thread::sleep(Duration::from_millis(2));
        }
        let mut output = judge.wait_with_output().unwrap();
        output.stdout = reader.join().unwrap();
        host.results(&output.into(), &["OLE"; 2]);
        assert!((1..100 << 10).contains(&peak), "{host:?}: {peak} KiB");
    }
    let files = walkdir::WalkDir::new(scene.cache()).into_iter().flatten();
    assert!(
        files
            .map(|file| file.metadata().unwrap().len())
            .sum::<u64>()
            < 32 << 20
    );
}
