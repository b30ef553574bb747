//! Output is limited wherever it goes.

use std::fs;
use std::io::Read;
use std::time::Duration;

use crate::sandbox::hosts::LEVELS;
use crate::sandbox::{ok_problem, program};
use crate::support::Scene;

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
