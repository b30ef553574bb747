//! What a run can't see, reach, keep or outlive, on every kind of host.

pub mod hosts;
mod levels;
mod lifetime;
mod reach;
mod sight;
mod state;

use crate::support::Scene;

const PRELUDE: &str = r#"#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define MIB (1L << 20)
#define CHECK(claim) do if (!(claim)) { printf("false:%d:%s\n", __LINE__, #claim); fprintf(stderr, "%s: %m\n", #claim); exit(0); } while (0)
static void burn(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 20000; i++);
}
static void touch(volatile char *bytes, long length) {
    for (long i = 0; i < length; i += 4096) bytes[i] = 1;
}
#line 1
"#;

/// A C program that runs `body` and prints `ok`, unless a `CHECK` in it fails.
pub fn program(body: &str) -> String {
    program_with("", body)
}

pub fn program_with(definitions: &str, body: &str) -> String {
    format!(
        "{PRELUDE}{definitions}\nint main(int argc, char **argv) {{\n{body}\nputs(\"ok\");\n}}\n"
    )
}

/// A scene with the problem `p`, whose one test has this input and the answer `ok`.
pub fn ok_problem(spec: &str, input: &str) -> Scene {
    let scene = Scene::new();
    scene.problem("p", spec, &[(input, "ok")]);
    scene
}

/// A word that no other test has, short enough to be a process's name.
pub fn token(scene: &Scene) -> String {
    let folder = scene.path("");
    let name = folder.parent().unwrap().file_name().unwrap();
    format!("t{}", name.to_str().unwrap().trim_start_matches('.'))
}
