//! Nothing that was acknowledged is lost or doubled, whatever happens to the server.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use serde_json::{Value, json};

use super::http::{Body, Client};
use super::rig::{API, SERVE, SUM, Server, WRONG, contest, contest_in};
use crate::support::daemon::wait_until;
use crate::support::{JUDGE, Scene, assert_has, column};

/// Each is another program, and every third is wrong.
fn source(number: usize) -> String {
    format!(
        "{} # {number}",
        if number.is_multiple_of(3) { WRONG } else { SUM }
    )
}

#[test]
fn twenty_kills_amid_500_submissions_lose_and_double_none() {
    const SUBMISSIONS: usize = 500;
    const TEAMS: usize = 20;
    let scene = contest_in(Scene::with_own_cache(), "");
    let teams =
        String::from_iter((0..TEAMS).map(|team| format!("t{team},Team {team},pw-t{team}\n")));
    scene.write("roster.csv", format!("id,name,password\n{teams}"));
    let mut server = Server::start(&scene);
    let (address, next) = (
        Mutex::new(server.public.address.clone()),
        AtomicUsize::new(0),
    );
    let (acknowledged, allowed) = (Mutex::new(BTreeMap::new()), AtomicUsize::new(0));
    // A sender who gets no answer can't tell whether the work came, and sends it again with the same key.
    let send = |number: usize| {
        let team = format!("t{}", number % TEAMS);
        let body = Body::form(
            &[("problem", "sum")],
            &[("a.sh", source(number).as_bytes())],
        );
        let client =
            Client::new(&address.lock().unwrap()).with_password(&team, &format!("pw-{team}"));
        let reply = client
            .with(&format!("Idempotency-Key: {number}"))
            .send(&format!("{API}/submissions"), Some(&body));
        // Another test's server may have got the port of one that was killed.
        let reply = reply.ok().filter(|reply| reply.status == 201);
        reply
            .map(|reply| acknowledged.lock().unwrap().insert(number, reply.json()))
            .is_some()
    };
    let mut random = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as usize;
    println!("seed {random}");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while let number @ ..SUBMISSIONS = next.fetch_add(1, Ordering::SeqCst) {
                    wait_until("it is acknowledged", || {
                        number < allowed.load(Ordering::SeqCst) && send(number)
                    });
                }
            });
        }
        for round in 0..20 {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            allowed.store(25 * (round + 1), Ordering::SeqCst);
            let due = 25 * round + (random >> 40) % 22;
            wait_until("it is time to kill", || {
                acknowledged.lock().unwrap().len() >= due
            });
            thread::sleep(Duration::from_micros((random >> 20) as u64 % 3000));
            server.daemon.kill();
            server = Server::start(&scene);
            *address.lock().unwrap() = server.public.address.clone();
        }
    });
    let jury = server.tool("jury");
    // A busy machine may need minutes for them all, so only a standstill fails.
    for number in (10..=SUBMISSIONS).step_by(10) {
        let judgements = format!("/judgements?submission_id={number}");
        wait_until("ten more are judged", || jury.api(&judgements) != json!([]));
    }
    wait_until("all are judged", || {
        jury.api("/judgements").as_array().unwrap().len() >= SUBMISSIONS
    });
    let (listed, judgements) = (jury.api("/submissions"), jury.api("/judgements"));
    assert_eq!(column(&judgements, "submission_id"), column(&listed, "id"));
    assert_eq!(listed.as_array().unwrap().len(), SUBMISSIONS);
    for (number, told) in acknowledged.into_inner().unwrap() {
        let place = listed
            .as_array()
            .unwrap()
            .iter()
            .position(|kept| *kept == told)
            .unwrap();
        assert_eq!(
            judgements[place]["judgement_type_id"],
            if number.is_multiple_of(3) { "WA" } else { "AC" }
        );
        let files = jury.get(&format!(
            "/api/{}",
            told["files"][0]["href"].as_str().unwrap()
        ));
        assert_eq!(files.unzipped()[0].1, source(number));
    }
}

#[test]
fn work_waits_for_a_restart_if_the_cache_is_deleted_under_the_server() {
    for part in ["", "v1/scratch"] {
        let scene = contest_in(Scene::with_own_cache(), "");
        let mut server = Server::start(&scene);
        let mut ann = server.user("ann");
        ann.submit("sum", WRONG, "WA");
        fs::remove_dir_all(scene.cache().join(part)).unwrap();
        scene.judge("cache").exits(0);
        let sent = ann.paste("sum", SUM, "submit");
        let advice = "was deleted; start the server again";
        server.daemon.await_log(advice, 1);
        server.user("jury").get("/jury").says(advice);
        assert_eq!(server.daemon.terminate(), Some(0));
        let server = Server::start(&scene);
        ann.client.address = server.public.address.clone();
        ann.judged(sent, "AC");
    }
}

#[test]
fn a_stopped_server_goes_on_where_it_was_even_with_no_cache() {
    let scene = contest_in(Scene::with_own_cache(), "end = '5h'");
    let mut server = Server::start(&scene);
    scene
        .judge(SERVE)
        .exits(2)
        .says("another `judge serve` is using this folder");
    let mut ann = server.user("ann");
    ann.submit("sum", WRONG, "WA");
    server.user("jury").clock("extend", "10");
    let slow = ann.paste("sum", &format!("sleep 1; {SUM}"), "submit");
    wait_until("it runs", || {
        ann.get("/submissions/2").text().contains("being judged")
    });
    let contest: Value = server.public.api("");
    assert_eq!(contest["duration"], "5:10:00.000");
    assert_eq!(server.daemon.terminate(), Some(0));

    fs::remove_dir_all(scene.cache()).unwrap();
    let mut server = Server::start(&scene);
    assert_has(&server.daemon.log(), "Judging 1 submission left");
    ann.client.address = server.public.address.clone();
    scene.judge("cache prune").exits(0);
    ann.judged(slow, "AC");
    ann.get("/submissions/1").says("expected `5`").says(WRONG);
    assert_eq!(server.public.api(""), contest);

    server
        .user("jury")
        .get("/jury")
        .hides("the problem has changed");
    let backup = server.user("jury").get("/jury/contest.sqlite").is(200).body;
    server.daemon.kill();
    fs::remove_dir_all(scene.path("data")).unwrap();
    scene
        .write("data/contest.sqlite", &backup)
        .write("judge.toml", scene.read("judge.toml").replace("5h", "6h"));
    let server = Server::start(&scene);
    assert_eq!(server.ranks(&server.public)[0], "1 ann 100");
    assert_eq!(server.public.api("")["duration"], "6:00:00.000");
    drop(server);

    scene.write(
        "judge.toml",
        scene
            .read("judge.toml")
            .replace("contests.round", "contests.other"),
    );
    scene
        .judge(SERVE)
        .exits(2)
        .says("holds the contest `round`");
    // SQLite keeps `user_version` in these bytes of the file.
    let mut later = backup;
    later[60..64].copy_from_slice(&999_u32.to_be_bytes());
    fs::remove_dir_all(scene.path("data")).unwrap();
    scene
        .write("data/contest.sqlite", later)
        .judge(SERVE)
        .exits(2)
        .says("version 999");
}

#[test]
fn a_full_disk_is_an_error_to_the_sender() {
    let scene = contest("");
    let script =
        format!(r#"mkdir data && mount -t tmpfs -o size=4m tmpfs data && exec "$0" {SERVE}"#);
    let mut command = scene.start("unshare");
    let server =
        Server::by(command.args(["--map-root-user", "--mount", "sh", "-c", &script, JUDGE]));
    let ann = server.user("ann");
    let ballast = format!(
        "/proc/{}/root{}",
        server.daemon.id(),
        scene.path("data/ballast").display()
    );
    assert!(fs::write(&ballast, vec![0; 5 << 20]).is_err());
    ann.paste("sum", &format!("{SUM} # {}", "x".repeat(100_000)), "submit")
        .is(507)
        .says("disk is full");
    assert_eq!(server.public.api("/submissions").to_string(), "[]");
    ann.get("/problems/sum").is(200);
    fs::remove_file(ballast).unwrap();
    ann.submit("sum", SUM, "AC");
}

#[test]
fn a_contest_of_version_1_goes_on() {
    const FIXTURE: &str = "tests/fixtures/compatibility/serve-1";
    let scene = Scene::new();
    let mut command = scene.copy_from_repository(FIXTURE).command(SERVE);
    let server = Server::by(
        command
            .current_dir(scene.path(FIXTURE))
            .env("JUDGE_JURY_PASSWORD", "pw-jury"),
    );
    let (ann, bo, jury) = (
        server.user("ann"),
        server.user_with("bo", "ftbs-76gd-bvsa"),
        server.tool("jury"),
    );
    ann.get("/submissions/1")
        .says("expected `5`")
        .says("echo 0")
        .says("Before a rejudge");
    ann.get("/clarifications").says("Yes.");
    wait_until("the open one is judged", || {
        bo.get("/submissions/3").text().contains("wrong answer")
    });
    assert_eq!(server.ranks(&jury), ["1 bo 100", "2 ann 62.5"]);
    assert_eq!(server.ranks(&server.public), ["1 ann 62.5", "2 bo 0"]);
    let events = jury.feed("", r#""submission_id":"3""#);
    assert_eq!(
        events
            .iter()
            .filter(|event| event["type"] == "runs")
            .count(),
        9
    );
}
