//! Whose end decides a conversation does not depend on scheduling.

use crate::sandbox::hosts::LEVELS;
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
