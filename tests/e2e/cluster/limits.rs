//! A server, an account or a stream with limits: judging works, or ends with the limit's name.

use std::time::Duration;

use async_nats::jetstream::stream::{Config, DiscardPolicy, RetentionPolicy};
use async_nats::jetstream::{self, object_store};

use super::faults::echo;
use super::rig::{Server, Worker};
use crate::support::{ECHO_C, Ran, Scene};

const JOBS: &str = "JUDGE_JOBS";
const REPLIES: &str = "JUDGE_REPLIES";
const FILES: &str = "OBJ_judge-files";

fn with_account(limits: &str) -> Server {
    Server::configured(&format!(
        "accounts {{ A {{ jetstream {{ {limits} }}, users [{{ user: a, password: a }}] }} }}\nno_auth_user: a"
    ))
}

fn run(scene: &Scene, server: &Server) -> Ran {
    scene.judge(&format!("run echo echo.c --rerun --cluster {}", server.url))
}

impl Server {
    /// As the first release made them: at a cap, they drop old messages in silence.
    fn with_first_streams() -> Self {
        let server = Self::new();
        server.talk(async |client| {
            let context = jetstream::new(client);
            for (name, subject) in [(JOBS, "judge.jobs.*"), (REPLIES, "judge.replies.*")] {
                let config = Config {
                    name: name.into(),
                    subjects: vec![subject.into()],
                    retention: RetentionPolicy::WorkQueue,
                    discard: DiscardPolicy::Old,
                    ..Config::default()
                };
                context.create_stream(config).await.unwrap();
            }
            let bucket = object_store::Config {
                bucket: "judge-files".into(),
                ..Default::default()
            };
            context.create_object_store(bucket).await.unwrap();
        });
        server
    }

    fn edit(&self, stream: &str, edit: impl FnOnce(&mut Config)) {
        self.talk(async |client| {
            let context = jetstream::new(client);
            let stream = context.get_stream(stream).await.unwrap();
            let mut config = stream.cached_info().config.clone();
            edit(&mut config);
            context.update_stream(config).await.unwrap();
        });
    }

    fn state(&self, stream: &str) -> jetstream::stream::State {
        self.talk(async |client| {
            let stream = jetstream::new(client).get_stream(stream).await.unwrap();
            stream.cached_info().state.clone()
        })
    }

    #[track_caller]
    fn assert_empty(&self) {
        assert_eq!(
            [JOBS, REPLIES, FILES].map(|name| self.state(name).bytes),
            [0; 3]
        );
        assert_eq!(self.state(REPLIES).consumer_count, 0);
    }
}

#[test]
fn a_test_larger_than_the_storage_is_refused_by_the_caps_name_and_leaves_nothing() {
    let (large, small) = (echo(1, 6_000_000), echo(1, 3_000_000));
    let capped_bucket = Server::with_first_streams();
    capped_bucket.edit(FILES, |files| files.max_bytes = 4 << 20);
    for (server, cap) in [
        (
            Server::configured("jetstream { max_file_store: 4MB }"),
            "the server's max_file_store is used up, with 4",
        ),
        (
            with_account("max_file: 4MB"),
            "the account's max_file is 4 MiB",
        ),
        (capped_bucket, "OBJ_judge-files has max_bytes 4 MiB"),
    ] {
        let _worker = server.fresh_worker("a");
        run(&large, &server)
            .exits(3)
            .says("a file of 5.7 MiB")
            .says(cap);
        server.assert_empty();
        run(&small, &server).exits(0);
    }
}

#[test]
fn an_output_larger_than_the_storage_is_refused_too() {
    let (server, scene) = (with_account("max_file: 4MB"), Scene::with_own_cache());
    let _worker = server.worker("a");
    let spec = "reference = \"echo.c\"\n[[tests]]\nname = \"1\"\nrun = \"make.py\"";
    scene
        .problem("echo", spec, &[])
        .write("echo/echo.c", ECHO_C)
        .write("echo/make.py", "print('x' * 6_000_000)");
    let ran = scene.judge(&format!("check echo --cluster {}", server.url));
    ran.exits(3).says("the account's max_file is 4 MiB");
    server.assert_empty();
}

#[test]
fn tests_that_only_together_exceed_the_storage_take_turns() {
    let scene = echo(20, 700_000);
    for server in [
        Server::configured("jetstream { max_file_store: 4MB }"),
        with_account("max_file: 4MB"),
    ] {
        let _workers = [server.fresh_worker("a"), server.fresh_worker("b")];
        run(&scene, &server).exits(0);
    }
}

#[test]
fn capped_streams_slow_the_grader_down() {
    let scene = echo(100, 2000);
    let caps: [fn(&mut Config); 4] = [
        |stream| stream.max_bytes = 60_000,
        |stream| stream.max_messages = 1,
        |stream| stream.max_messages_per_subject = 1,
        |stream| stream.max_message_size = 1500,
    ];
    for server in [Server::with_first_streams(), Server::new()] {
        let _workers = [server.worker("a"), server.worker("b")];
        for cap in caps {
            for name in [JOBS, REPLIES] {
                server.edit(name, |stream| {
                    (stream.max_bytes, stream.max_message_size) = (-1, -1);
                    (stream.max_messages, stream.max_messages_per_subject) = (-1, -1);
                    cap(stream);
                });
            }
            run(&scene, &server).exits(0);
        }
    }
}

#[test]
fn a_batch_that_the_server_drops_is_sent_again() {
    let (server, scene) = (Server::with_first_streams(), Scene::with_own_cache());
    let _worker = server.worker("a");
    scene
        .problem("nap", "", &[("", "1"), ("2", "1"), ("3", "1"), ("4", "1")])
        .write("nap.py", "import time\ntime.sleep(0.5)\nprint(1)");
    let command = format!("run nap nap.py --cluster {}", server.url);
    std::thread::scope(|threads| {
        let grader = threads.spawn(|| scene.judge(&command));
        server.talk(async |client| {
            let jobs = jetstream::new(client).get_stream(JOBS).await.unwrap();
            // The only slot holds one batch, so a second one is waiting.
            while jobs.get_info().await.unwrap().state.messages < 2 {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            jobs.purge().await.unwrap();
        });
        grader.join().unwrap().exits(0);
    });
}

#[test]
fn a_stream_that_can_hold_nothing_is_named() {
    let scene = echo(1, 10);
    std::thread::scope(|threads| {
        for name in [JOBS, REPLIES] {
            for server in [Server::with_first_streams(), Server::new()] {
                let scene = &scene;
                threads.spawn(move || {
                    let _worker = server.worker("a");
                    server.edit(name, |stream| stream.max_bytes = 100);
                    run(scene, &server)
                        .exits(3)
                        .says(&format!("{name} has max_bytes 100 B"));
                });
            }
        }
    });
}

#[test]
fn files_travel_through_the_smallest_messages() {
    let scene = echo(3, 100_000);
    let server = Server::configured("max_payload: 4096");
    let _worker = server.fresh_worker("a");
    run(&scene, &server).exits(0);
    run(&scene, &Server::configured("max_payload: 1024"))
        .exits(3)
        .says("max_payload is 1 KiB");
}

#[test]
fn files_that_the_first_release_stored_are_read() {
    let (server, scene) = (Server::with_first_streams(), echo(1, 300_000));
    let text = scene.read("echo/1.in");
    server.talk(async |client| {
        let files = jetstream::new(client)
            .get_object_store("judge-files")
            .await
            .unwrap();
        let name = blake3::hash(text.as_bytes()).to_string();
        files
            .put(name.as_str(), &mut text.as_bytes())
            .await
            .unwrap();
    });
    let stored = server.state(FILES).last_sequence;
    for allow_direct in [true, false] {
        server.edit(FILES, |files| files.allow_direct = allow_direct);
        let _worker = server.fresh_worker("a");
        run(&scene, &server).exits(0);
    }
    assert_eq!(server.state(FILES).last_sequence, stored);
}

#[test]
fn one_consumer_a_stream_serves_many_files_languages_and_runs() {
    let (server, scene) = (with_account("max_consumers: 1"), echo(30, 5000));
    let _worker = server.fresh_worker("a");
    scene.write("echo.py", "print(open(0).read())");
    for solutions in ["echo.c", "echo.c echo.py"] {
        let command = format!("run echo {solutions} --rerun --cluster {}", server.url);
        scene.judge(&command).exits(0);
    }

    server.talk(async |client| {
        let replies = jetstream::new(client).get_stream(REPLIES).await.unwrap();
        let other_grader = jetstream::consumer::pull::Config {
            durable_name: Some("other".into()),
            filter_subject: "judge.replies.other".into(),
            ..Default::default()
        };
        replies.create_consumer(other_grader).await.unwrap();
    });
    run(&scene, &server)
        .exits(3)
        .says("the account's max_consumers is 1");
}

#[test]
fn limits_that_leave_enough_are_kept_to() {
    let scene = echo(10, 100_000);
    for server in [
        with_account("max_bytes_required: true"),
        with_account("max_bytes_required: true, max_file: 10MB"),
        with_account("max_bytes_required: true, disk_max_stream_bytes: 5MB"),
        with_account("max_streams: 3, max_ack_pending: 1, max_mem: 0"),
        Server::configured("jetstream { limits { max_request_batch: 5, max_ack_pending: 1 } }"),
    ] {
        let _worker = Worker::start(Scene::new(), &format!("--cluster {} -j 2", server.url), &[]);
        run(&scene, &server).exits(0);
    }
}

#[test]
fn limits_that_leave_too_little_are_named() {
    let scene = echo(1, 10);
    for (limits, words) in [
        (
            "max_streams: 2",
            "the account's max_streams is 2, and the judge needs 3",
        ),
        (
            "max_file: 0, max_mem: 10MB",
            "the account's max_file is 0 B",
        ),
    ] {
        let server = with_account(limits);
        let worker = scene.judge(&format!("worker --cluster {}", server.url));
        for ran in [worker, run(&scene, &server)] {
            ran.exits(3).says(words).says("raise that limit");
        }
    }
}
