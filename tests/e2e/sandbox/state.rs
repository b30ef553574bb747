//! Nothing but the message gets from one pass to the next.

use super::hosts::{FULL, HOSTS, Host, LEVELS, NONE, Quirk, UNFILTERED};
use super::{ok_problem, program, program_with, token};
use crate::support::{Scene, assert_has, message, repository};

/// Accepts `ok`. Any other output is the next pass's input, if it starts with `second`.
const RELAY: &str = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    char line[500] = "";
    fgets(line, sizeof line, stdin);
    if (!strncmp(line, "second", 6)) return fputs(line, fopen("feedback/nextpass.in", "w")), 42;
    return fputs(line, stderr), strcmp(line, "ok\n") ? 43 : 42;
}"#;

/// A problem of two passes, and `a.c`, which runs `first` and then `second`. Both know `word`.
fn two_passes(limits: &str, first: &str, second: &str) -> Scene {
    let checker = "[checker]\nkind = 'program'\nsource = 'relay.c'\nprotocol = 'kattis'";
    let scene = ok_problem(&format!("passes = 2\n{limits}\n{checker}"), "");
    let body = format!(
        r#"char pass[20], word[20];
        CHECK(scanf("%19s %19s", pass, word) == 2);
        if (!strcmp(pass, "first")) {{ printf("second %s ", word); fflush(stdout); {first} return 0; }}
        {second}"#
    );
    scene.write(
        "a.c",
        program_with("#include <linux/keyctl.h>\n#include <sys/shm.h>", &body),
    );
    scene
        .write("p/relay.c", RELAY)
        .write("p/tests/1.in", format!("first {}", token(&scene)));
    scene
}

#[test]
fn a_later_pass_finds_no_file_shared_memory_key_or_process() {
    let places = r#"char paths[6][4096], *folders[] = {".", "..", "/tmp", "/dev/shm", getenv("TMPDIR"), getenv("HOME")};
        for (int i = 0; i < 6; i++) sprintf(paths[i], "%s/%s", folders[i], word);
        int key = 0;
        for (char *c = word; *c; c++) key = key % 1000003 * 131 + *c;"#;
    let first = format!(
        r#"{places}
        for (int i = 0; i < 6; i++) creat(paths[i], 0666);
        shmget(key, 1, IPC_CREAT | 0600);
        syscall(SYS_mq_open, word, O_CREAT | O_RDWR, 0600, 0);
        syscall(SYS_add_key, "user", word, "x", 1, KEY_SPEC_USER_KEYRING);
        int child = fork();
        if (child == 0) {{ setsid(); sleep(20); return 0; }}
        printf("%d", child);"#
    );
    // Whatever it finds, it removes.
    let second = format!(
        r#"{places}
        int child, found = 0;
        for (int i = 0; i < 6; i++) found += unlink(paths[i]) == 0;
        found += shmctl(shmget(key, 1, 0), IPC_RMID, 0) == 0;
        found += syscall(SYS_mq_unlink, word) == 0;
        found += syscall(SYS_keyctl, KEYCTL_UNLINK, syscall(SYS_keyctl, KEYCTL_SEARCH, KEY_SPEC_USER_KEYRING, "user", word, 0), KEY_SPEC_USER_KEYRING) == 0;
        CHECK(found == 0);
        CHECK(scanf("%d", &child) == 1 && getpgid(child) < 0);"#
    );
    let scene = two_passes("", &first, &second);
    for host in HOSTS {
        host.expect(&scene, "p a.c -j 1", "AC");
    }
    assert_has(
        message(&NONE.expect(&scene, "p a.c -j 1", "WA")),
        "found == 0",
    );
}

#[test]
fn a_later_pass_finds_no_mode_or_time_of_an_earlier_one() {
    let paths = r#"char *paths[] = {".", "..", getenv("TMPDIR"), argv[0]}; struct stat now;"#;
    let first = format!(
        r#"{paths}
        for (int i = 3; i >= 0; i--) {{
            utimensat(AT_FDCWD, paths[i], (struct timespec[]){{{{777}}, {{777}}}}, 0);
            chmod(paths[i], 0717);
        }}"#
    );
    let second = format!(
        r#"{paths}
        for (int i = 0; i < 4; i++)
            CHECK(stat(paths[i], &now) == 0 && now.st_mtime != 777 && (now.st_mode & 0777) != 0717);"#
    );
    let scene = two_passes("", &first, &second);
    for host in HOSTS {
        host.expect(&scene, "p a.c -j 1", "AC");
    }
}

#[test]
fn at_full_the_pid_and_inode_counters_start_afresh() {
    let inode = r#"struct stat file; fstat(creat("/tmp/file", 0666), &file);"#;
    let first = format!(
        r#"{inode}
        printf("%d %lu", getpid(), file.st_ino);
        for (int i = 0; i < 20; i++) {{
            if (fork() == 0) _exit(0);
            wait(0), open("/tmp", O_TMPFILE | O_WRONLY, 0600);
        }}"#
    );
    let second = format!(
        r#"{inode}
        unsigned long pid, number;
        CHECK(scanf("%lu %lu", &pid, &number) == 2 && pid == getpid() && number == file.st_ino);
        CHECK(fgetc(fopen("/proc/loadavg", "r")) == EOF && !fopen("/proc/1/stat", "r"));"#
    );
    let scene = two_passes("", &first, &second);
    for host in [FULL, Host("full", Quirk::OtherUser)] {
        host.expect(&scene, "p a.c -j 1", "AC");
    }
}

#[test]
fn each_of_many_runs_in_one_slot_starts_in_an_empty_folder() {
    let scene = Scene::new();
    scene.problem("p", "", &[("", "ok"); 40]);
    // Folders that their owner may not enter are the hardest to clear away.
    let body = r#"CHECK(mkdir("locked", 0300) == 0 && creat("locked/file", 0) >= 0);"#;
    scene.write("a.c", program(body));
    for host in UNFILTERED {
        host.expect(&scene, "p a.c -j 1", "AC");
    }
}

#[test]
fn each_pass_has_the_whole_time_limit_and_is_shown() {
    let scene = two_passes("[limits]\ntime = '500ms'", "burn(0.35);", "burn(0.25);");
    for host in LEVELS {
        let test = &host.expect(&scene, "p a.c", "AC")["tests"][0];
        let cpu = [0, 1].map(|pass| test["passes"][pass]["cpu_ms"].as_f64().unwrap());
        assert!(
            cpu[0] >= 350.0 && (250.0..350.0).contains(&cpu[1]),
            "{test:#}"
        );
    }
}

#[test]
fn a_number_cannot_ride_on_spaces_order_or_count() {
    let scene = Scene::new();
    let solutions = ["spaces", "order", "count"]
        .map(|carrier| repository().join(format!("solutions/chess960/rides-on-{carrier}.rs")))
        .map(|path| format!("{path:?}"));
    for host in LEVELS {
        host.expect_all(
            &scene,
            &format!("chess960 {} --fail-fast", solutions.join(" ")),
            &["WA"; 3],
        );
    }
}
