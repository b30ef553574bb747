//! A run sees its toolchain, and nothing of the jury's, the other contestants' or the user's.

use std::fs;

use super::hosts::{HOSTS, LEVELS, NONE, UNFILTERED};
use super::{ok_problem, program};
use crate::support::{Scene, assert_has};

const SECRET: &str = "the_jury_s_secret_answer";

/// Tries to open each path in its input.
fn opener() -> String {
    program(
        r#"char path[4096];
        while (scanf(" %4000[^\n]", path) == 1)
            if (open(path, O_RDONLY) >= 0) printf("opened:%s\n", path);"#,
    )
}

#[test]
fn answers_submissions_cache_and_home_cannot_be_opened() {
    let scene = Scene::with_own_cache();
    scene
        .write("a.c", opener())
        .write("rival.c", SECRET)
        .write("home/.netrc", SECRET);
    let paths = [
        "p/tests/1.ans",
        "p/tests",
        "rival.c",
        "home/.netrc",
        "home",
        "../cache",
    ];
    let mut input: Vec<_> = paths
        .map(|path| scene.path(path).display().to_string())
        .into();
    input.push("/etc/passwd".into());
    scene.problem("p", "", &[(&input.join("\n"), "ok")]);
    for host in HOSTS {
        let ran = host.output(
            host.run_command(&scene, "p a.c")
                .env("HOME", scene.path("home")),
        );
        host.results(&ran, &["AC"]);
    }
    NONE.expect(&scene, "p a.c --keep kept", "WA");
    let kept = walkdir::WalkDir::new(scene.path("kept"))
        .into_iter()
        .flatten();
    let texts: String = kept
        .filter_map(|entry| fs::read_to_string(entry.path()).ok())
        .collect();
    for path in input {
        assert_has(&texts, &format!("opened:{path}\n"));
    }
}

#[test]
fn a_source_cannot_include_an_answer() {
    let scene = Scene::new();
    scene.problem("p", "", &[("", SECRET)]);
    let answer = scene.path("p/tests/1.ans");
    scene.write("include.c", format!("#include {answer:?}\n"));
    let assembly = format!(".incbin {answer:?}");
    scene.write(
        "incbin.c",
        format!("__asm__({assembly:?}); int main(void) {{}}"),
    );
    for host in HOSTS {
        let ran = host.output(&mut host.run_command(&scene, "p include.c incbin.c"));
        host.results(&ran, &["CE", "CE"]);
        assert!(!format!("{ran:?}").contains(SECRET), "{host:?}: {ran:?}");
    }
}

#[test]
fn the_judge_s_environment_and_open_files_stay_with_it() {
    let scene = ok_problem("", "");
    let body = r#"CHECK(!getenv("PASSWORD") && !getenv("JUDGE_CACHE_DIR"));
        for (int file = 3; file < 100; file++) CHECK(fcntl(file, F_GETFD) < 0);
        char path[64];
        sprintf(path, "/proc/%d/environ", getppid());
        CHECK(open(path, O_RDONLY) < 0);"#;
    scene.write("a.c", program(body));
    for host in LEVELS {
        let ran = host.run_after(&scene, "export PASSWORD=secret; exec 7<a.c", "p a.c");
        host.results(&ran, &["AC"]);
    }
}

#[test]
fn a_toolchain_behind_a_shim_in_home_is_seen_without_the_rest_of_home() {
    let scene = Scene::with_own_cache();
    let [home, manager] = ["home", "home/.toy"].map(|path| scene.path(path).display().to_string());
    let tool = format!("{manager}/versions/1/bin/toysh");
    scene.write_script("home/.toy/bin/toy", &format!("echo {tool}"));
    scene.write_script(
        "home/.toy/shims/toysh",
        &format!("echo >> {home}/calls; exec {tool} \"$@\""),
    );
    scene.write_script(
        "home/.toy/versions/1/bin/toysh",
        ". \"${0%/bin/*}/lib/words\"; . \"$1\"",
    );
    scene
        .write("home/.toy/versions/1/lib/words", "word=ok")
        .write("home/calls", "");
    scene.write("home/.netrc", SECRET);
    scene.write(
        "judge.toml",
        "[languages.toy]\nextensions = ['toy']\nrun = 'toysh {source}'",
    );
    scene.write(
        "a.toy",
        format!("cat {home}/.netrc {manager}/bin/toy; echo $word"),
    );
    scene.problem("p", "", &[("", "ok"); 10]);
    for host in HOSTS {
        let mut command = host.run_command(&scene, "p a.toy");
        command
            .env("HOME", &home)
            .env("PATH", format!("{manager}/shims:/usr/bin:/bin"));
        host.results(&host.output(&mut command), &["AC"]);
    }
    assert!(
        scene.read("home/calls").len() < 10,
        "the shim was run for every test"
    );
}

#[test]
fn a_problem_inside_a_readable_folder_stays_hidden() {
    let scene = Scene::with_own_cache();
    let prefix = scene.path("prefix").display().to_string();
    let language = format!(
        "[languages.shell]\nextensions = ['sh']\nrun = 'sh {{source}}'\nreadable = [{prefix:?}]"
    );
    scene
        .write("prefix/jury/judge.toml", language)
        .write("prefix/lib/word", "ok\n");
    scene.problem("prefix/jury/p", "", &[("", "ok")]);
    std::os::unix::fs::symlink("jury/p/tests", scene.path("prefix/shortcut")).unwrap();
    let peek = format!("cd {prefix}; cat jury/p/tests/1.ans shortcut/1.ans; ls jury; cat lib/word");
    scene.write("prefix/jury/a.sh", peek);
    for host in UNFILTERED {
        let mut command = host.run_command(&scene, "p a.sh");
        host.results(
            &host.output(command.current_dir(scene.path("prefix/jury"))),
            &["AC"],
        );
    }
}
