//! Logging in, handing work in, and what is refused.

use std::io::{BufRead, Read};

use super::http::Body;
use super::rig::{
    API, HIDDEN, PRODUCT, SERVE, SMALL_SUM, SUM, Server, WRONG, contest, contest_in, found, zipped,
};
use crate::support::{SUM_C, Scene, assert_has, repository};

#[test]
fn a_contestant_tries_submits_and_sees_only_the_samples_data() {
    let scene = contest("");
    let mut server = Server::start(&scene);
    let ann = server.user("ann");
    ann.get("/problems/sum")
        .says("STATEMENT-OF-sum")
        .says("<math")
        .hides(HIDDEN);
    let samples = ann.get("/problems/sum/samples.zip").is(200).unzipped();
    assert_eq!(samples[0], ("samples/1.in".into(), "2 3\n".into()));

    let (_, mut events) = ann.client.open("/events", None).unwrap();
    ann.judged(ann.paste("sum", SMALL_SUM, "try"), "AC")
        .says("the samples pass")
        .hides("large/1");
    assert_eq!(
        events
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .filter(|line| line == "data: changed")
            .take(3)
            .count(),
        3
    );
    assert_eq!(server.public.api("/submissions").to_string(), "[]");

    ann.submit("sum", WRONG, "WA")
        .says("expected `5`")
        .hides(HIDDEN);
    ann.submit("sum", SMALL_SUM, "WA")
        .says("large/1")
        .hides("98765432");
    ann.get("/").says("40/100");
    server.user("jury").get("/submissions/3").says(HIDDEN);
    assert_eq!(
        server.ranks(&server.public),
        ["1 ann 40", "2 cy 0", "2 bo 0"]
    );
    ann.get("/standings")
        .says("Бо &#60;b&#62;Ли")
        .hides("<b>Ли");
    ann.client
        .with("Cookie: judge-language=ru")
        .get("/submissions/3")
        .says("неправильный ответ");
    // An open stream doesn't hold the server up.
    assert_eq!(server.daemon.terminate(), Some(0));

    let server = Server::by(&mut scene.command(&format!("{SERVE} --feedback all")));
    server.user("ann").get("/submissions/3").says(HIDDEN);
}

#[test]
fn work_is_taken_as_files_projects_and_zips_and_bad_work_is_refused() {
    let scene = contest("");
    let server = Server::start(&scene);
    let ann = server.user("ann");
    let send = |language, files: &[(&str, &[u8])]| {
        ann.upload(
            "/problems/sum/submissions",
            &[("language", language)],
            files,
        )
    };
    ann.judged(send("", &[("../../моё решение.c", SUM_C.as_bytes())]), "AC")
        .says("моё_решение.c");
    ann.judged(send("shell", &[("a.txt", SUM.as_bytes())]), "AC")
        .says("a.sh");
    ann.judged(send("", &[("a.c", b"int main( {")]), "CE")
        .says("error");
    let main = b"from add import add\nprint(add(*map(int, input().split())))";
    let project = zipped(&[
        ("p/main.py", main),
        ("p/add.py", b"def add(a, b): return a + b"),
        ("__MACOSX/p/._add.py", b""),
    ]);
    ann.judged(send("", &[("p.zip", &project)]), "AC")
        .says("Source: add.py");
    let on_pypy =
        b"import sys\nassert 'PyPy' in sys.version\nprint(sum(map(int, input().split())))";
    ann.judged(send("pypy", &[("a.py", on_pypy)]), "AC");

    send("", &[]).is(400).says("nothing to judge");
    send("", &[("a.txt", b"x")])
        .is(400)
        .says("Choose the language");
    send("python", &[("a.c", b"x")])
        .is(400)
        .says("this is not Python");
    send("cobol", &[("a.c", b"x")]).is(400).says("not among");
    send("", &[("a.c", b"\x7FELF")])
        .is(400)
        .says("built program");
    send("", &[("a.c", b"x"), ("a.c", b"y")])
        .is(400)
        .says("two files");
    send("", &[(&"a/".repeat(100_000), b"x")])
        .is(400)
        .says("too long");
    send("", &[("a.zip", &project[..40])])
        .is(400)
        .says("zip can");
    send("", &[("a.zip", &zipped(&[("a.c", &vec![b'x'; 5 << 20])]))])
        .is(400)
        .says("zip can");
    for size in [300 << 10, 8 << 20] {
        send("", &[("a.c", &vec![b'x'; size])])
            .is(413)
            .says("256 KiB");
    }
    assert_eq!(
        server.public.api("/submissions").as_array().unwrap().len(),
        5
    );

    let once = |source| {
        ann.post(
            "/problems/sum/submissions",
            &[("source", source), ("language", "shell"), ("key", "k")],
        )
    };
    let places =
        [SUM, SUM, WRONG].map(|source| once(source).header("location").unwrap().to_owned());
    assert_eq!(
        places,
        ["/submissions/6", "/submissions/6", "/submissions/7"]
    );
    let refused = (0..200)
        .map(|_| send("", &[]))
        .find(|reply| reply.status != 400)
        .unwrap();
    assert!(refused.is(429).says("Wait").header("retry-after").is_some());
    server.user("bo").submit("sum", SUM, "AC");
}

#[test]
fn a_ladder_opens_level_by_level() {
    let scene = contest("scoring = 'ladder'");
    let server = Server::start(&scene);
    let (ann, bo, jury) = (server.user("ann"), server.user("bo"), server.user("jury"));
    jury.post(
        "/clarifications",
        &[("problem", "product"), ("text", "HINT-ON-PRODUCT")],
    )
    .is(303);
    ann.submit("sum", SMALL_SUM, "WA");
    ann.get("/problems/product").is(403).says("opens when");
    ann.paste("product", PRODUCT, "submit").is(403);
    ann.get("/clarifications").hides("HINT-ON-PRODUCT");
    jury.clock("freeze", "");
    ann.submit("sum", SUM, "AC");
    ann.get("/clarifications").says("HINT-ON-PRODUCT");
    ann.submit("product", PRODUCT, "AC");
    // Work on the second level would tell that the first was solved.
    bo.get("/standings").hides("+1?");
    assert_eq!(
        server
            .tool("bo")
            .api("/submissions")
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn the_bundled_two_run_problem_is_served_from_any_folder() {
    let scene = Scene::new();
    scene.write("roster.csv", "id,name,password\nann,Ann,pw-ann\n");
    scene
        .judge(SERVE)
        .exits(2)
        .says("--contest: chess, reversi");
    let server = Server::by(&mut scene.command(&format!("{SERVE} --contest chess")));
    let ann = server.user("ann");
    let source = std::fs::read(repository().join("tests/fixtures/scharnagl.cpp")).unwrap();
    let sent = ann.upload(
        "/problems/chess960/submissions",
        &[],
        &[("my.cpp", &source)],
    );
    ann.judged(sent, "AC").says("distinct valid positions");
    ann.get("/problems/chess-position").is(200);
}

#[test]
fn passwords_are_made_once_kept_hashed_and_guessed_slowly() {
    let scene = contest("");
    scene.write(
        "roster.csv",
        "id,name,password\nAnn,Ann,pw-ann\nиван@школа,Иван,\n",
    );
    let mut server = Server::by(scene.command(SERVE).env_remove("JUDGE_JURY_PASSWORD"));
    let of_jury = found(&server.daemon.log(), r"with the password (\S+)");
    let of_ivan = found(&scene.read("data/made-passwords.csv"), r"Иван,(\S+)");
    server
        .user_with("jury", &of_jury)
        .get("/jury/slips")
        .says(&of_ivan)
        .says("pw-ann")
        .hides(&of_jury);
    let mut ann = server.user_with(" aNN", "pw-ann");
    assert_eq!(
        crate::support::column(&server.public.api("/teams"), "id"),
        ["Ann", "team-3"]
    );
    server.daemon.terminate();
    let stored =
        String::from_utf8_lossy(&std::fs::read(scene.path("data/contest.sqlite")).unwrap())
            .into_owned();
    assert_has(&stored, "$argon2id$");
    assert!(
        [&of_jury, &of_ivan, "pw-ann"]
            .iter()
            .all(|password| !stored.contains(password))
    );

    std::fs::remove_file(scene.path("data/made-passwords.csv")).unwrap();
    scene.write(
        "roster.csv",
        "id,name,password\nAnn,Ann,changed\nиван@школа,Иван,\n",
    );
    let server = Server::by(scene.command(SERVE).env_remove("JUDGE_JURY_PASSWORD"));
    ann.client.address = server.public.address.clone();
    ann.get("/").is(303);
    let (jury, ivan) = (
        server.user_with("jury", &of_jury),
        server.user_with("иван@школа", &of_ivan),
    );
    jury.get("/jury/slips").says("not kept");
    jury.post("/jury/contestants/team-3", &[("action", "password")])
        .is(303);
    ivan.get("/").is(303);
    server.try_login("иван@школа", &of_ivan).is(401);
    let ivan = server.user_with(
        "иван@школа",
        &found(&scene.read("data/made-passwords.csv"), r"Иван,(\S+)"),
    );
    ivan.post("/logout", &[]).is(303);
    ivan.get("/").is(303);

    let statuses = Vec::from_iter((0..10).map(|_| server.try_login("ann", "guess").status));
    assert_eq!(statuses, [[401; 8].as_slice(), &[429; 2]].concat());
    server.try_login("ann", "changed").is(429);
    server
        .public
        .with_password("ann", "changed")
        .get(API)
        .is(429);
    let right = Body::form(&[("login", "jury"), ("password", &of_jury)], &[]);
    let cookie = server
        .public
        .with("X-Forwarded-Proto: https")
        .post("/login", &right)
        .is(303);
    assert_has(
        cookie.header("set-cookie").unwrap(),
        "HttpOnly; SameSite=Lax; Secure",
    );
}

#[cfg(feature = "cluster")]
#[test]
fn a_cluster_does_the_runs() {
    let (scene, nats) = (contest(""), crate::cluster::rig::Server::new());
    let worker = nats.worker("far-away");
    let server = Server::by(&mut scene.command(&format!("{SERVE} --cluster {}", nats.url)));
    let ann = server.user("ann");
    ann.judged(
        ann.upload(
            "/problems/sum/submissions",
            &[],
            &[("a.c", SUM_C.as_bytes())],
        ),
        "AC",
    );
    drop(worker);
}

#[test]
fn a_declared_encoding_and_a_named_entry_outlast_the_upload() {
    let scene = contest("");
    let server = Server::start(&scene);
    let ann = server.user("ann");
    let in_cp1251 = b"#!/usr/bin/python3\n# coding: cp1251\nassert '\xe4\xe0' == '\\u0434\\u0430'\nprint(sum(map(int, input().split())))";
    let sent = ann.upload(
        "/problems/sum/submissions",
        &[("language", "pypy")],
        &[("a.py", in_cp1251)],
    );
    ann.judged(sent, "AC");
    let project = zipped(&[
        ("p/main.py", b"print(0)"),
        ("p/my sum.py", b"print(sum(map(int, input().split())))"),
    ]);
    let body = Body::form(
        &[("problem", "sum"), ("entry_point", "p/my sum.py")],
        &[("p.zip", &project)],
    );
    let sent = server
        .tool("ann")
        .post(&format!("{API}/submissions"), &body);
    assert_eq!(sent.is(201).json()["entry_point"], "my_sum.py");
}

/// A run without the archive of classes could iterate over a `HashSet` in another order.
#[test]
fn java_runs_with_its_archive_even_while_that_is_made_or_after_it_is_deleted() {
    let scene = contest_in(Scene::with_own_cache(), "");
    let server = Server::start(&scene);
    let hand_in = |login| {
        let source = format!(
            "import java.nio.file.*; // By {login}.
            public class Main {{ public static void main(String[] a) throws Exception {{
                var in = new java.util.Scanner(System.in);
                if (Files.readString(Path.of(\"/proc/self/maps\")).contains(\"content/classes.jsa\"))
                    System.out.println(in.nextLong() + in.nextLong()); }} }}"
        );
        let (user, files) = (server.user(login), [("Main.java", source.as_bytes())]);
        let fields = [("action", "submit")];
        let reply = user.upload("/problems/sum/submissions", &fields, &files);
        (user, reply)
    };
    for (user, reply) in ["ann", "bo"].map(hand_in) {
        user.judged(reply, "AC");
    }
    for build in std::fs::read_dir(scene.cache().join("v1/folders")).unwrap() {
        std::fs::remove_dir_all(build.unwrap().path()).unwrap();
    }
    let (user, reply) = hand_in("cy");
    user.judged(reply, "AC");

    // A cleaner may take the archive alone, and leave the build that relies on it.
    std::fs::remove_file(&scene.cached_files("classes.jsa")[0]).unwrap();
    std::fs::remove_dir_all(scene.cache().join("v1/results")).unwrap();
    scene.judge("cache").exits(0);
    let (user, reply) = hand_in("cy");
    user.judged(reply, "AC");
}
