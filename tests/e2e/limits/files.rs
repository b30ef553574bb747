//! Named input and output files.

use crate::sandbox::hosts::UNFILTERED;
use crate::sandbox::{ok_problem, program};
use crate::support::{assert_has, message};

const NAMED: &str = "[io]\ninput = 'INPUT.txt'\noutput = 'OUTPUT.txt'";

#[test]
fn the_files_work_in_any_case_and_with_any_mode() {
    let scene = ok_problem(NAMED, "7");
    let windows = r#"CHECK(freopen("input.txt", "r", stdin) && getchar() == '7'); freopen("output.txt", "w", stdout);"#;
    scene.write("windows.c", program(windows));
    scene.write(
        "locked.c",
        program(r#"dup2(creat("OUTPUT.txt", 0), 1); chmod(".", 0);"#),
    );
    for host in UNFILTERED {
        host.expect_all(&scene, "p windows.c locked.c", &["AC"; 2]);
    }
}

#[test]
fn output_that_is_not_in_a_regular_file_is_wa_and_is_explained() {
    let scene = ok_problem(NAMED, "");
    let answer = scene.path("p/tests/1.ans");
    scene.write("stdout.c", program(""));
    scene.write(
        "link.c",
        program(&format!("symlink({answer:?}, \"OUTPUT.txt\");")),
    );
    scene.write("pipe.c", program(r#"mkfifo("OUTPUT.txt", 0666);"#));
    scene.write("folder.c", program(r#"mkdir("OUTPUT.txt", 0);"#));
    for host in UNFILTERED {
        let results = host.expect_all(&scene, "p stdout.c link.c pipe.c folder.c", &["WA"; 4]);
        for (result, cause) in
            results
                .iter()
                .zip(["printed to stdout", "a link", "a pipe", "a folder"])
        {
            assert_has(message(result), cause);
        }
    }
}
