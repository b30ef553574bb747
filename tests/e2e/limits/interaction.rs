//! Whose end decides a conversation does not depend on scheduling.

use crate::sandbox::hosts::{EVERY_LEVEL, LEVELS};
use crate::sandbox::program;
use crate::support::{Scene, assert_has, column, message};

fn interactive(time: &str, interactor: &str, tests: usize) -> Scene {
    let scene = Scene::new();
    let spec = format!(
        "[limits]\ntime = '{time}'\noutput = '1MiB'\n[interactor]\nsource = 'i.c'\nprotocol = 'kattis'"
    );
    scene.problem("p", &spec, &vec![("", ""); tests]);
    scene.write("p/i.c", program(&format!("alarm(25); {interactor}")));
    scene
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_on_hearing_it() {
    // It dawdles, so that the solution is usually the first to be gone.
    let scene = interactive(
        "5s",
        r#"getchar(); puts("-1"); fflush(stdout); burn(0.002); return 43;"#,
        100,
    );
    let then = |sequel| {
        program(&format!(
            "puts(\"guess\"); fflush(stdout); getchar(); {sequel}"
        ))
    };
    scene
        .write("crash.c", then("abort();"))
        .write("spin.c", then("burn(20);"));
    scene.write(
        "chatter.c",
        then(r#"for (int i = 0; i < 5000000; i++) puts("more");"#),
    );
    for host in LEVELS {
        for result in host.expect_all(&scene, "p crash.c spin.c chatter.c -j 4", &["WA"; 3]) {
            assert_eq!(column(&result["tests"], "verdict"), ["WA"; 100], "{host:?}");
        }
    }
}

#[test]
fn an_interactor_may_write_on_to_a_solution_that_is_gone() {
    let scene = interactive(
        "5s",
        r#"printf("%5000000s", ""); fflush(stdout); return getchar() == EOF ? 43 : 42;"#,
        10,
    );
    scene
        .write("quit.c", program("return 0;"))
        .write("crash.c", program("abort();"));
    for host in LEVELS {
        let results = host.expect_all(&scene, "p quit.c crash.c", &["WA", "RE"]);
        assert_eq!(
            column(&results[1]["tests"], "verdict"),
            ["RE"; 10],
            "{host:?}"
        );
    }
}

#[test]
fn a_deadlock_is_the_solution_s_idle_timeout() {
    let scene = interactive("100ms", "return getchar() == EOF ? 43 : 42;", 1);
    scene.write("a.c", program(r#"puts("unflushed"); getchar();"#));
    for host in LEVELS {
        assert_has(message(&host.expect(&scene, "p a.c", "TLE")), "idle");
    }
}

#[test]
fn an_accepted_solution_still_has_to_end_within_its_limits() {
    let scene = interactive("5s", "return 42;", 1);
    scene.write("end.c", program("CHECK(getchar() == EOF);"));
    scene.write(
        "flood.c",
        program(r#"getchar(); printf("%5000000s", ""); sleep(20);"#),
    );
    for host in LEVELS {
        host.expect_all(&scene, "p end.c flood.c", &["AC", "OLE"]);
    }
}

#[test]
fn what_is_sent_to_the_interactor_counts_as_output() {
    let scene = interactive("5s", "while (getchar() != EOF); return 42;", 1);
    let sends = |length| format!(r#"printf("%*s", (int)({length}) - 3, ""); fflush(stdout);"#);
    let elsewhere =
        |target| format!("static char chunk[MIB / 2]; write({target}, chunk, sizeof chunk);");
    let half = sends("MIB / 2 + 9");
    let discarded = elsewhere(r#"open("/dev/null", O_WRONLY)"#);
    scene
        .write("exact.c", program(&sends("MIB")))
        .write("over.c", program(&sends("MIB + 1")))
        .write(
            "child.c",
            program(&format!(
                "if (!fork()) {{ {} _exit(0); }} wait(0);",
                sends("3 * MIB")
            )),
        )
        .write("stderr.c", program(&(elsewhere("2") + &half)))
        .write("discards.c", program(&(discarded + &half)));
    let (solutions, verdicts) = (
        "p exact.c over.c child.c stderr.c discards.c",
        ["AC", "OLE", "OLE", "OLE", "AC"],
    );
    for host in EVERY_LEVEL {
        host.expect_all(&scene, solutions, &verdicts);
        host.expect_all(&scene, &format!("{solutions} --keep kept"), &verdicts);
    }
}

#[test]
fn the_interactor_does_not_work_through_the_backlog_of_a_solution_that_timed_out() {
    // It would need over five minutes for a full pipe.
    let slow = r#"char word[99]; while (scanf("%98s", word) == 1) usleep(10000), puts("no"), fflush(stdout); return 43;"#;
    let scene = interactive("200ms", slow, 1);
    let spec = scene.read("p/problem.toml").replace("1MiB", "64MiB");
    scene.write("p/problem.toml", spec);
    let asks = |times, sequel| {
        program(&format!(
            r#"for (int i = 0; i < {times}; i++) printf("%30s\n", "?"); fflush(stdout); {sequel}"#
        ))
    };
    scene
        .write("flood.c", asks(100_000, ""))
        .write("spin.c", asks(20_000, "burn(20);"));
    for host in LEVELS {
        let results = host.expect_all(&scene, "p flood.c spin.c", &["TLE"; 2]);
        assert_has(message(&results[0]), "faster than the interactor");
        assert_has(message(&results[1]), "CPU time");
    }
}

#[test]
fn an_interactor_that_times_out_after_a_crash_is_excused_only_if_it_was_reading() {
    let scene = Scene::new();
    let spec = "problem_format_version: 2025-09\nname: x\ntype: interactive
limits:\n  time_limit: 0.2\n  validation_time: 1";
    scene
        .write("p/problem.yaml", spec)
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "")
        .write(
            "a.c",
            program(r#"printf("%900000s", ""); fflush(stdout); abort();"#),
        );
    let reads = "for (char byte; read(0, &byte, 1);) usleep(1000);";
    for (interactor, verdict) in [(reads, "RE"), ("sleep(20);", "JE")] {
        scene.write(
            "p/output_validator/v.c",
            program(&format!("alarm(25); {interactor}")),
        );
        scene.expect("p a.c", verdict);
    }
}

#[test]
fn a_solution_meets_the_end_of_its_input_when_the_interactor_closes_its_output() {
    let speaks_first = r#"puts("5"); fclose(stdout); return getchar() == 'o' ? 42 : 43;"#;
    let scene = interactive("1s", speaks_first, 1);
    let hears_all = "while (getchar() != EOF);";
    scene
        .write("right.c", program(hears_all))
        .write("crash.c", program(&format!("{hears_all} abort();")));
    for host in EVERY_LEVEL {
        host.expect_all(&scene, "p right.c crash.c", &["AC", "RE"]);
        host.expect(&scene, "p right.c --keep kept", "AC");
    }
}

#[test]
fn a_solution_that_closes_its_output_still_answers_for_its_own_end() {
    let scene = interactive("1s", "return getchar() == EOF ? 43 : 42;", 1);
    let lingers = "fclose(stdout); usleep(700000);";
    scene
        .write("crash.c", program(&format!("{lingers} abort();")))
        .write("sleep.c", program(&format!("{lingers} sleep(20);")));
    for host in EVERY_LEVEL {
        host.expect_all(&scene, "p crash.c sleep.c", &["RE", "TLE"]);
    }
}
