//! When a program is built again, and how a build fails.

use std::fs;

use super::{judge_all, judge_files, with_sum};
use crate::support::{SUM_C, Scene, assert_has, message};

const PRINTS_N: &str = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";

fn precompiled_headers(scene: &Scene) -> usize {
    scene.cached_files("judge-headers.h.gch").len()
}

#[test]
fn a_changed_header_or_flag_is_built_afresh() {
    let scene = with_sum(Scene::new());
    scene.write("s/main.c", format!("#include \"n.h\"\n{PRINTS_N}"));
    for (header, flags, code) in [
        ("#define N 1000007", "-DM=1", 0),
        ("#define N M", "-DM=1", 1),
        ("#define N M", "-DM=1000007", 0),
    ] {
        scene.write("s/n.h", header);
        scene.write("judge.toml", format!("[languages.c]\nflags = '{flags}'"));
        scene.judge("run sum s").exits(code);
    }
}

#[test]
fn a_changed_file_in_a_readable_folder_is_built_afresh() {
    let scene = with_sum(Scene::new());
    let library = scene.path("library");
    let table = format!("[languages.c]\nreadable = ['library']\nflags = ['-I', {library:?}]");
    scene
        .write("judge.toml", table)
        .write("library/deep/other.h", "");
    scene.write("a.c", format!("#include <deep/n.h>\n{PRINTS_N}"));
    scene.judge("run sum a.c").exits(1).says("No such file");
    for (number, code) in [(1000007, 0), (1000008, 1), (1000007, 0)] {
        scene.write("library/deep/n.h", format!("#define N {number}"));
        scene.judge("run sum a.c").exits(code);
    }
    let unchanged = scene.judge("run sum a.c --json").json();
    assert_eq!(unchanged["results"][0]["tests"][0]["cached"], true);
}

#[test]
fn a_build_over_a_limit_is_a_compile_error_that_names_it() {
    let scene = with_sum(Scene::new());
    // Each of these ends by itself, within 30 s and 1 GiB.
    let limits = r#"
        [languages.shell]
        extensions = ["sh"]
        build = "sh {source}"
        run = "sh {source}"
        build-time = "300ms"
        [languages.c]
        build-memory = "100MiB"
        [languages.writer]
        extensions = ["w"]
        build = "sh {source}"
        run = "sh {source}""#;
    scene.write("judge.toml", limits);
    let doubling = (1..=21).map(|n| format!("#define A{n} A{0},A{0}\n", n - 1));
    let hungry = format!(
        "#define A0 1\n{}char a[] = {{A21}};",
        doubling.collect::<String>()
    );
    let files = [
        ("ce-spins.sh", "timeout 20 sh -c 'while :; do :; done'"),
        ("ce-eats.c", &hungry),
        ("ce-writes.w", "head -c 600M /dev/zero > a"),
        ("next.c", SUM_C),
    ];
    let report = judge_files(&scene, &files).to_string();
    for limit in [
        "time limit of 300",
        "memory limit of 100",
        "output limit of 512",
    ] {
        assert_has(&report, limit);
    }
}

#[test]
fn a_compiler_that_is_killed_gives_no_compile_error_even_below_a_shell() {
    let scene = with_sum(Scene::new());
    let shell =
        "[languages.shell]\nextensions = ['sh']\nbuild = 'sh {source}'\nrun = 'sh {source}'";
    scene.write("judge.toml", shell);
    for signal in ["KILL", "TERM"] {
        let kill = format!("kill -{signal} $$");
        for build in [format!("sh -c '{kill}'; exit $?"), kill] {
            let result = scene.write("a.sh", build).expect("sum a.sh", "JE");
            assert_has(message(&result), "killed from outside");
        }
    }
}

#[test]
fn a_tool_that_is_killed_below_gcc_gives_no_compile_error() {
    for (tool, signal) in [
        ("ld", "KILL"),
        ("ld", "TERM"),
        ("cc1", "KILL"),
        ("cc1", "TERM"),
    ] {
        let scene = with_sum(Scene::new());
        let tools = scene.path("tools");
        let table = format!("[languages.c]\nreadable = ['tools']\nflags = ['-B', {tools:?}]");
        scene.write("judge.toml", table).write("a.c", SUM_C);
        scene.write_script(&format!("tools/{tool}"), &format!("kill -{signal} $$"));
        let result = scene.expect("sum a.c", "JE");
        assert_has(message(&result), "this machine failed the compiler");
    }
}

#[test]
fn a_program_that_replaces_its_own_file_has_lost_no_build() {
    let scene = Scene::with_own_cache();
    let main = "import pathlib\nlog = pathlib.Path(__file__).with_name('log.txt')
log.with_name('new').write_text('ran')\nlog.with_name('new').replace(log)\nprint(1)";
    scene.problem("p", "", &[("", "1\n")]);
    scene.write("s/main.py", main).write("s/log.txt", "");
    scene.expect("p s --sandbox none", "AC");
}

/// With no sandbox, the solution itself can stand in for whoever cleans the cache.
#[test]
fn a_run_whose_build_is_deleted_meanwhile_is_repeated() {
    let scene = Scene::with_own_cache();
    let (allowance, cache) = (scene.path("allowance"), scene.cache());
    let main = format!(
        "import os, pathlib
helper = pathlib.Path(__file__).resolve().with_name('helper.py')
for deletion in os.listdir({allowance:?})[:1]:
    assert helper.is_relative_to({cache:?})
    os.remove(os.path.join({allowance:?}, deletion))
    helper.unlink()
import helper"
    );
    scene.problem("p", "", &[("", "1\n")]);
    scene
        .write("s/main.py", main)
        .write("s/helper.py", "print(1)");
    scene.write("allowance/1", "").write("allowance/2", "");
    let twice = scene.expect("p s --sandbox none", "JE");
    assert_has(message(&twice), "deleted from the cache");
    scene.write("allowance/1", "");
    scene.judge("run p s --sandbox none").exits(0);
    assert!(!scene.path("allowance/1").exists());
}

#[test]
fn a_source_cannot_pass_its_error_off_as_the_machines() {
    let files = [
        ("ce-quotes.c", "#error No space left on device"),
        ("ce-unit.pas", "unit Main; interface implementation end."),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn a_flag_that_forbids_static_linking_still_works() {
    let scene = with_sum(Scene::new());
    scene.write(
        "judge.toml",
        "[languages.c]\nflags = '-pie -Wl,-Bdynamic -lstdc++'",
    );
    judge_files(&scene, &[("a.c", SUM_C), ("ce-b.c", "int main() { x; }")]);
}

#[test]
fn a_flag_that_the_compiler_lacks_is_nobodys_compile_error() {
    let scene = with_sum(Scene::new());
    scene
        .write("judge.toml", "[languages.c]\nflags = '-std=c1066'")
        .write("a.c", SUM_C);
    assert_has(message(&scene.expect("sum a.c", "JE")), "-std=c1066");
}

#[test]
fn a_precompiled_header_is_made_for_many_sources_and_changes_no_verdict() {
    let scene = with_sum(Scene::with_own_cache());
    let source = |body: &str| format!("#include <bits/stdc++.h>\n{body}");
    let prints = |n: &str| source(&format!("int main() {{ std::cout << {n}; }}"));
    judge_files(&scene, &[("lone.cpp", prints("1000007"))]);
    assert_eq!(precompiled_headers(&scene), 0);
    let debug = prints("std::vector<int>(1)[1] * 0 + 1000007");
    let files = [
        ("a.cpp", prints("1000000 + 7")),
        ("b.cpp", prints("1000001 + 6")),
        ("wa-c.cpp", prints("1")),
        ("twice.cpp", source(&prints("1000007"))),
        ("ce-d.cpp", prints("missing")),
        (
            "re-debug.cpp",
            format!("#define _GLIBCXX_ASSERTIONS\n{debug}"),
        ),
    ];
    judge_files(&scene, &files);
    assert_eq!(precompiled_headers(&scene), 1);
}

#[test]
fn a_source_gets_no_precompiled_header_that_it_does_not_include() {
    let scene = with_sum(Scene::with_own_cache());
    let source = |headers: &str, body: &str| {
        let includes = String::from_iter(headers.split(' ').map(|h| format!("#include <{h}>\n")));
        format!("{includes}int main() {{ {body}; std::cout << 1000007; }}")
    };
    let files = [
        ("a.cpp", source("iostream map", "1")),
        ("b.cpp", source("iostream map", "2")),
        ("c.cpp", source("iostream map", "3")),
        ("d.cpp", source("map iostream", "4")),
        ("e.cpp", source("map iostream", "std::map<int, int> m")),
    ];
    judge_files(&scene, &files);
    assert_eq!(precompiled_headers(&scene), 1);
    scene.write("later.cpp", source("iostream map", "5"));
    let log = scene.judge("run sum later.cpp -vv").exits(0).stderr;
    assert_has(&log, "has_header=true");
    let lacking = source("iostream", "std::map<int, int> m");
    judge_files(&scene, &[("ce-f.cpp", lacking)]);
}

#[test]
fn the_quicker_linker_keeps_exceptions_threads_and_messages() {
    let scene = with_sum(Scene::with_own_cache());
    let throwing = "#include <cstdio>\n#include <thread>\nthread_local int n = 1000007;
        int main() { std::thread([] { try { throw n; } catch (int got) { printf(\"%d\", got); } }).join(); }";
    scene.write("a.cpp", throwing).expect("sum a.cpp", "AC");
    let built = fs::read(&scene.cached_files("a.out")[0]).unwrap();
    assert_eq!(
        memchr::memmem::find(&built, b"gold 1.").is_some(),
        cfg!(target_arch = "x86_64") && fs::exists("/usr/bin/ld.gold").unwrap()
    );
    scene.write("b.cpp", "int missing(); int main() { return missing(); }");
    // Only the usual linker quotes a name like this.
    assert_has(message(&scene.expect("sum b.cpp", "CE")), "`missing()'");
}

#[test]
fn only_a_jury_folder_is_built_by_its_own_scripts() {
    let scene = with_sum(Scene::new());
    let spec = "[checker]\nkind = 'program'\nsource = 'checker'\nprotocol = 'kattis'";
    scene
        .write("sum/problem.toml", spec)
        .write("sum/checker/v.c", "int main() { return CODE; }")
        .write(
            "sum/checker/build",
            "gcc -DCODE=42 -o v v.c\r\nln -s v run\r\n",
        );
    judge_files(&scene, &[("s/a.c", SUM_C), ("s/build", "exit 1")]);
}

#[test]
fn shared_files_are_found_by_name_and_by_path() {
    let scene = with_sum(Scene::new());
    let spec = "shared = ['../common/n.h', '../common/n.rs', '../common/n.py']
        solutions = { 'a.c' = 'AC', 'a.rs' = 'AC', 'a.py' = 'AC' }";
    let rust = "#[path = \"../common/n.rs\"] mod n; fn main() { println!(\"{}\", n::N); }";
    scene
        .write("common/n.h", "#define N 1000007")
        .write("common/n.rs", "pub const N: u32 = 1000007;")
        .write("common/n.py", "N = 1000007")
        .write("sum/a.c", format!("#include <n.h>\n{PRINTS_N}"))
        .write("sum/a.rs", rust)
        .write("sum/a.py", "import n\nprint(n.N)")
        .write("sum/problem.toml", spec);
    judge_all(&scene, &["sum/a.c", "sum/a.rs", "sum/a.py"], "");
}
