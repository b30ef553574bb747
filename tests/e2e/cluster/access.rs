//! Logging in, what is missing, and what a worker won't take on trust.

use async_nats::jetstream;
use futures_util::StreamExt;
use serde_json::{Value, json};

use super::rig::{Server, Worker, free_port};
use crate::support::{ECHO_C, Ran, SUM_C, Scene, assert_has};

const SECRET: &str = "open-sesame";

fn sum() -> Scene {
    let scene = Scene::new();
    scene
        .problem("sum", "", &[("1 2", "3")])
        .write("sum.c", SUM_C);
    scene
}

fn run(scene: &Scene, url: &str) -> Ran {
    scene.judge(&format!("run sum sum.c --rerun --cluster {url}"))
}

#[test]
fn each_lack_is_named_with_its_fix() {
    let scene = sum();
    let nowhere = format!("nats://127.0.0.1:{}", free_port());
    run(&scene, &nowhere)
        .exits(3)
        .says("no NATS server answers")
        .says("nats-server -js");
    run(&scene, &Server::with(&[]).url)
        .exits(3)
        .says("has no JetStream");
    run(&scene, &Server::new().url)
        .exits(3)
        .says("no workers")
        .says("judge worker --cluster");
    run(&scene, "http://127.0.0.1")
        .exits(2)
        .says("nats://HOST:4222");
}

#[test]
fn tls_and_passwords_work_and_stay_secret() {
    let scene = sum();
    let openssl = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -keyout key.pem -out ca.pem \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    Ran::from(
        scene
            .start("openssl")
            .args(openssl.split_whitespace())
            .output()
            .unwrap(),
    )
    .exits(0);
    let [authority, key] =
        ["ca.pem", "key.pem"].map(|name| scene.path(name).to_str().unwrap().to_owned());
    let server = Server::with(&[
        "-js",
        "--user",
        "ann",
        "--pass",
        SECRET,
        "--tls",
        "--tlscert",
        &authority,
        "--tlskey",
        &key,
    ]);
    let login = [
        ("NATS_CA", authority.as_str()),
        ("NATS_USER", "ann"),
        ("NATS_PASSWORD", SECRET),
    ];
    let worker = Worker::start(Scene::new(), &format!("--cluster {}", server.url), &login);

    scene.write("env.py", "import os\nprint(*os.environ.values())");
    let attempt = |password: &str, solution: &str, trusts: bool| {
        let url = server
            .url
            .replace("nats://", &format!("tls://ann:{password}@"));
        let mut command = scene.command(&format!(
            "run sum {solution} --rerun --keep kept --cluster {url}"
        ));
        let ran = Ran::from(command.envs(trusts.then_some(login[0])).output().unwrap());
        assert!(!format!("{ran:?}").contains(SECRET), "{ran:?}");
        ran
    };
    attempt(SECRET, "sum.c", true).exits(0);
    attempt(SECRET, "env.py", true).exits(1);
    attempt(&format!("{SECRET}-not"), "sum.c", true)
        .exits(3)
        .says("refused the credentials");
    attempt(SECRET, "sum.c", false).exits(3).says("NATS_CA");
    assert!(!(worker.daemon.log() + &scene.read("kept/sum/env.py/1/output")).contains(SECRET));
}

#[test]
fn another_protocol_version_is_refused() {
    let (server, scene) = (Server::new(), sum());
    let ran = server.talk(async |client| {
        let mut hellos = client.subscribe("judge.hello").await.unwrap();
        client.flush().await.unwrap();
        tokio::spawn(async move {
            while let Some(hello) = hellos.next().await {
                let answer = json!({"protocol": 999, "name": "future"}).to_string();
                client
                    .publish(hello.reply.unwrap(), answer.into())
                    .await
                    .unwrap();
            }
        });
        let url = server.url.clone();
        tokio::task::spawn_blocking(move || run(&scene, &url))
            .await
            .unwrap()
    });
    ran.exits(3)
        .says("worker future is refused: it speaks protocol 999");
}

#[test]
fn a_file_that_does_not_match_its_hash_is_sent_again() {
    let (server, scene) = (Server::new(), Scene::new());
    let text = "0123456789\n".repeat(1000);
    scene
        .problem("echo", "", &[(&text, &text)])
        .write("echo.c", ECHO_C);
    let _worker = Worker::start(
        Scene::with_own_cache(),
        &format!("--cluster {}", server.url),
        &[],
    );
    let name = blake3::hash(text.as_bytes()).to_string();
    let size = || {
        server.talk(async |client| {
            let files = jetstream::new(client)
                .get_object_store("judge-files")
                .await
                .unwrap();
            if files.info(&name).await.is_err() {
                files.put(name.as_str(), &mut &b"forged"[..]).await.unwrap();
            }
            files.info(&name).await.unwrap().size
        })
    };
    assert_eq!(size(), "forged".len());
    scene.expect(&format!("echo echo.c --cluster {}", server.url), "AC");
    assert_eq!(size(), text.len());
}

#[test]
fn a_path_in_a_job_leads_nowhere() {
    let (server, scene) = (Server::new(), sum());
    let worker = server.worker("a");
    let target = worker.scene.path("planted");
    let reply: Value = server.talk(async |client| {
        let mut jobs = client.subscribe("judge.jobs.*").await.unwrap();
        client.flush().await.unwrap();
        run(&scene, &server.url).exits(0);
        let build = jobs.next().await.unwrap();
        let mut batch: Value = serde_json::from_slice(&build.payload).unwrap();
        let files = batch["task"]["Build"]["files"].as_array_mut().unwrap();
        files.push(json!([
            format!("../../../../../../../..{}", target.display()),
            files[0][1]
        ]));

        let mut replies = client.subscribe("judge.replies.*").await.unwrap();
        jetstream::new(client)
            .publish(build.subject, batch.to_string().into())
            .await
            .unwrap()
            .await
            .unwrap();
        // Any grader's work makes the worker look at this queue again.
        run(&scene, &server.url).exits(0);
        serde_json::from_slice(&replies.next().await.unwrap().payload).unwrap()
    });
    assert_eq!(reply["results"][0]["verdict"], "JE", "{reply}");
    assert_has(reply["results"][0]["message"].as_str().unwrap(), "planted");
    assert!(!target.exists());
}

#[test]
fn jobs_and_files_expire() {
    let server = Server::new();
    let _worker = server.worker("a");
    let hours = server.talk(async |client| {
        let mut hours = Vec::new();
        for name in ["JUDGE_JOBS", "JUDGE_REPLIES", "OBJ_judge-files"] {
            let stream = jetstream::new(client.clone())
                .get_stream(name)
                .await
                .unwrap();
            hours.push(stream.cached_info().config.max_age.as_secs() / 3600);
        }
        hours
    });
    assert_eq!(hours, [24, 24, 7 * 24]);
}
