//! What the jury does: the clock, single contestants, messages and rejudges.

use serde_json::json;

use super::rig::{PRODUCT, SERVE, SMALL_SUM, SUM, Server, contest, found};
use crate::support::daemon::wait_until;
use crate::support::{assert_has, column};

#[test]
fn the_clock_is_set_for_all_or_for_one() {
    let scene = contest("start = '2099-01-01 10:00'\nend = '2099-01-01 12:00'");
    let server = Server::start(&scene);
    let [ann, bo, jury] = ["ann", "bo", "jury"].map(|login| server.user(login));
    let decide = |team: &str, fields: &[(&str, &str)]| {
        jury.post(&format!("/jury/contestants/{team}"), fields)
    };
    decide("ann", &[("action", "start")]).is(303);
    ann.get("/problems/sum").says("Time left");
    bo.get("/problems/sum").is(403);
    decide("ann", &[("action", "common-start")]).is(303);

    // Two hours from a start long ago.
    jury.post(
        "/jury/clock",
        &[("action", "start"), ("moment", "2020-01-01T10:00")],
    )
    .is(303);
    assert_eq!(server.public.api("")["duration"], "2:00:00.000");
    ann.paste("sum", SUM, "submit").is(403).says("is over");
    decide(
        "ann",
        &[("action", "start"), ("moment", "2099-01-01 10:00")],
    )
    .is(303);
    ann.get("/problems/sum").is(403);
    decide("ann", &[("action", "start")]).is(303);
    ann.submit("sum", SUM, "AC");
    decide("ann", &[("action", "start")]).is(409);
    decide("ann", &[("action", "end")]).is(303);
    ann.paste("sum", SUM, "submit").is(403);
    decide("ann", &[("action", "reopen")]).is(303);
    decide("bo", &[("action", "extend"), ("span", "soon")])
        .is(400)
        .says("not a length");
    jury.clock("extend", "3650 days");
    decide("bo", &[("action", "extend"), ("span", "3650 days")]).is(303);
    bo.submit("sum", SMALL_SUM, "WA");

    jury.clock("end", "");
    bo.paste("sum", SUM, "submit").is(403);
    jury.clock("finalize", "");
    decide("bo", &[("action", "disqualify")])
        .is(409)
        .says("final");
    jury.clock("reopen", "");
    jury.clock("reopen", "");
    bo.submit("product", PRODUCT, "AC");
    assert_eq!(
        server.ranks(&server.public),
        ["1 bo 140", "2 ann 100", "3 cy 0"]
    );
}

#[test]
fn a_contest_ends_by_itself() {
    let scene = contest("end = '0.03 min'");
    let server = Server::start(&scene);
    let events = server.public.feed("", r#""ended":"2"#);
    assert_eq!(events.last().unwrap()["type"], "state");
    server.user("ann").paste("sum", SUM, "submit").is(403);
}

#[test]
fn people_are_added_adjusted_disqualified_and_dropped() {
    let scene = contest("");
    let server = Server::start(&scene);
    let (ann, jury) = (server.user("ann"), server.user("jury"));
    let add = |login| {
        jury.post(
            "/jury/contestants",
            &[("login", login), ("name", "Ann Lee")],
        )
    };
    add("ANN").is(409);
    let slip = jury
        .get(add("di").is(303).header("location").unwrap())
        .text();
    let password = found(&slip, r#"class="password">([^<]+)"#);
    server
        .user_with("di", &password)
        .submit("sum", SMALL_SUM, "WA");
    ann.submit("sum", SUM, "AC");
    let points = |points| {
        jury.post(
            "/jury/contestants/di",
            &[("action", "points"), ("problem", "sum"), ("points", points)],
        )
    };
    points("many").is(400);
    points("87,5").is(303);
    jury.post(
        "/jury/contestants/ann",
        &[("action", "disqualify"), ("reason", "copied")],
    )
    .is(303);
    assert_eq!(
        server.ranks(&server.public),
        ["1 di 87.5", "2 cy 0", "2 bo 0"]
    );
    ann.paste("sum", SUM, "submit").is(403).says("disqualified");
    assert_eq!(
        column(&server.tool("jury").api("/submissions"), "team_id"),
        ["di"]
    );
    jury.post("/jury/contestants/ann", &[("action", "readmit")])
        .is(303);
    points("").is(303);
    assert_eq!(server.ranks(&server.public)[..2], ["1 ann 100", "2 di 40"]);
    assert_eq!(
        column(&server.public.api("/teams"), "name")[3],
        "Ann Lee (di)"
    );
    drop(server);

    scene.write("roster.csv", "id,name\nbo,Bo\n");
    let server = Server::start(&scene);
    assert_has(&server.daemon.log(), "no longer on the roster");
    server.try_login("ann", "pw-ann").is(401);
    server.user_with("di", &password);
    assert_eq!(server.ranks(&server.public), ["1 di 40", "2 bo 0"]);
    drop(server);
    scene.write("roster.csv", "id,name\nJury,Bo\n");
    scene.judge(SERVE).exits(2).says("the jury's");
}

#[test]
fn a_rejudge_shows_what_would_change_before_it_does() {
    let scene = contest("");
    let mut server = Server::start(&scene);
    let [ann, bo, mut jury] = ["ann", "bo", "jury"].map(|login| server.user(login));
    ann.submit("sum", SUM, "AC");
    bo.submit("sum", &format!("sleep 0.2; {SMALL_SUM}"), "WA");
    bo.submit("product", PRODUCT, "AC");
    let ranks = server.ranks(&server.public);
    let spec = scene.read("problems/sum/problem.toml");
    scene.write("problems/sum/problem.toml", "titel = 1");
    jury.post("/jury/rejudges", &[]).is(409).says("titel");
    scene
        .write("problems/sum/problem.toml", spec)
        .write("problems/sum/tests/large/1.ans", "22");
    jury.post("/jury/problems", &[]).is(303);
    jury.get("/jury").says("judged before that (2)");

    let discarded = jury.rejudge(&[("contestant", "ann")]);
    jury.post(&discarded, &[("action", "discard")]).is(303);
    jury.post(&discarded, &[("action", "apply")]).is(409);
    jury.post("/jury/rejudges", &[("problem", "sum"), ("rerun", "1")])
        .is(303);
    server.daemon.kill();
    let server = Server::start(&scene);
    jury.client.address = server.public.address.clone();
    wait_until("it has gone on", || {
        jury.get("/jury/rejudges/2")
            .text()
            .contains("ready to apply")
    });
    jury.get("/jury/rejudges/2")
        .says("2/2")
        .says("Rank 1 · Points: 200")
        .says("Rank 2 · Points: 40");
    assert_eq!(server.ranks(&server.public), ranks);
    assert_eq!(
        server
            .tool("ann")
            .api("/judgements")
            .as_array()
            .unwrap()
            .len(),
        3
    );

    jury.post("/jury/rejudges/2", &[("action", "apply")])
        .is(303);
    assert_eq!(
        server.ranks(&server.public),
        ["1 bo 200", "2 ann 40", "3 cy 0"]
    );
    jury.get("/jury").hides("judged before that");
    jury.get("/jury/rejudges/2")
        .says("accepted</b> <b>100</b> → ");
    server
        .user("ann")
        .get("/submissions/1")
        .says("Before a rejudge");
}

#[test]
fn the_jurys_own_fault_is_nobodys_zero() {
    let scene = contest("");
    let spec = scene.read("problems/sum/problem.toml");
    scene.write(
        "problems/sum/problem.toml",
        format!("{spec}\n[checker]\nkind = 'program'\nsource = 'check.py'"),
    );
    scene.write(
        "problems/sum/check.py",
        "raise Exception('SECRET-OF-CHECKER')",
    );
    let server = Server::start(&scene);
    let (ann, jury) = (server.user("ann"), server.user("jury"));
    ann.submit("sum", SUM, "JE").hides("SECRET-OF-CHECKER");
    ann.get("/standings").says("not judged");
    jury.get("/jury").says("/jury/rejudges?verdict=JE");
    jury.get("/submissions/1").says("SECRET-OF-CHECKER");
    let cell = &server.public.api("/scoreboard")["rows"][0]["problems"][0];
    assert!(
        cell["num_pending"] == 1 && cell["num_judged"] == 0,
        "{cell}"
    );
    jury.post("/jury/clock", &[("action", "finalize")]).is(409);
    scene.write("problems/sum/problem.toml", spec);
    jury.post(&jury.rejudge(&[("verdict", "JE")]), &[("action", "apply")])
        .is(303);
    assert_eq!(server.ranks(&server.public)[0], "1 ann 100");
}

#[test]
fn frozen_and_final_standings_stay_as_they_were() {
    let scene = contest("");
    let server = Server::start(&scene);
    let (ann, jury) = (server.user("ann"), server.user("jury"));
    let set = |points| {
        jury.post(
            "/jury/contestants/ann",
            &[("action", "points"), ("problem", "sum"), ("points", points)],
        )
        .is(303)
    };
    ann.submit("sum", SMALL_SUM, "WA");
    set("50");
    jury.clock("freeze", "");
    for (points, row) in [("70", "1 ann 70"), ("", "1 ann 40")] {
        set(points);
        assert_eq!(server.ranks(&server.tool("jury"))[0], row);
        assert_eq!(server.ranks(&server.public)[0], "1 ann 50");
    }
    let rejudge = jury.rejudge(&[]);
    jury.post("/jury/clock", &[("action", "finalize")]).is(409);
    jury.post(&rejudge, &[("action", "discard")]).is(303);
    drop(server);

    let workspace = scene.read("judge.toml");
    scene.write(
        "judge.toml",
        format!("{workspace}start = '2099-01-01 10:00'"),
    );
    scene
        .judge(SERVE)
        .exits(2)
        .says("once work has been handed in");
    scene.write("judge.toml", &workspace);
    Server::start(&scene).user("jury").clock("finalize", "");
    scene.write("roster.csv", "id,name\ndi,Di\n");
    let server = Server::start(&scene);
    assert_eq!(
        server.ranks(&server.tool("jury")),
        ["1 ann 40", "2 cy 0", "2 bo 0"]
    );
    drop(server);
    scene.write("judge.toml", format!("{workspace}end = '1h'"));
    scene.judge(SERVE).exits(2).says("final");
}

#[test]
fn a_replaced_password_does_not_come_back() {
    let scene = contest("");
    let plain = || Server::by(scene.command(SERVE).env_remove("JUDGE_JURY_PASSWORD"));
    let made = found(&plain().daemon.log(), r"with the password (\S+)");
    drop(Server::start(&scene));
    plain().try_login("jury", &made).is(401);
}

#[test]
fn subtasks_of_different_scales_are_not_added_up() {
    let scene = contest("scoring = 'ioi'");
    let server = Server::start(&scene);
    let (ann, jury) = (server.user("ann"), server.user("jury"));
    ann.submit("sum", SMALL_SUM, "WA");
    let spec = scene.read("problems/sum/problem.toml");
    scene.write(
        "problems/sum/problem.toml",
        spec.replace("40", "30").replace("60", "70"),
    );
    jury.post("/jury/problems", &[]).is(303);
    ann.submit("sum", "echo 987654322", "WA");
    assert_eq!(server.ranks(&server.public)[0], "1 ann 70");
    let results = jury.get("/jury/results.zip").unzipped();
    let (_, json) = results
        .iter()
        .find(|(name, _)| name.ends_with("results.json"))
        .unwrap();
    assert_has(json, "judged before their problem changed: 1");
}

#[test]
fn a_rejudge_takes_new_default_limits_and_is_refused_once_outdated() {
    let scene = contest("");
    let server = Server::start(&scene);
    let (ann, jury) = (server.user("ann"), server.user("jury"));
    ann.submit("sum", SUM, "AC");
    let first = jury.rejudge(&[]);
    scene.write(
        "judge.toml",
        scene.read("judge.toml") + "\n[limits]\ntime = '7s'",
    );
    let second = jury.rejudge(&[]);
    ann.get("/problems/sum").says("7 s");
    let apply = |address| jury.post(address, &[("action", "apply")]);
    apply(&first).is(409).says("has changed since");
    apply(&second).is(303);
}

#[test]
fn results_become_final_after_every_extension_and_a_later_change_is_told() {
    let scene = contest("start = '2020-01-01 10:00'\nend = '2h'");
    let server = Server::start(&scene);
    let jury = server.user("jury");
    let extension = [("action", "extend"), ("span", "3650 days")];
    jury.post("/jury/contestants/ann", &extension).is(303);
    server.user("ann").submit("sum", SMALL_SUM, "WA");
    jury.post("/jury/clock", &[("action", "finalize")])
        .is(409)
        .says("still has time");
    let later = [("action", "start"), ("moment", "2099-01-01 10:00")];
    jury.post("/jury/contestants/bo", &later).is(303);
    jury.clock("end", "");
    jury.clock("finalize", "");
    drop(server);

    let warning = "not those that were made final";
    Server::start(&scene)
        .user("jury")
        .get("/jury")
        .hides(warning);
    scene.write(
        "judge.toml",
        scene.read("judge.toml") + "\nscoring = 'icpc'",
    );
    let server = Server::start(&scene);
    assert_has(&server.daemon.log(), warning);
    server.user("jury").get("/jury").says(warning);
}

#[test]
fn a_planned_freeze_moves_with_the_end() {
    let scene = contest("end = '5h'");
    let server = Server::start(&scene);
    let jury = server.user("jury");
    jury.clock("freeze", "30");
    jury.clock("extend", "60");
    assert_eq!(
        server.public.api("")["scoreboard_freeze_duration"],
        "0:30:00.000"
    );
}

const BADGE: &str = r#"class="news""#;

#[test]
fn an_announcement_is_news_when_its_level_opens() {
    let scene = contest("scoring = 'ladder'");
    let server = Server::start(&scene);
    for message in [
        json!({"text": "LATER", "problem_id": "product"}),
        json!({"text": "NOW"}),
    ] {
        server
            .tool("jury")
            .post_json("/clarifications", message)
            .is(201);
    }
    let ann = server.user("ann");
    ann.get("/clarifications").says("NOW").hides("LATER");
    ann.get("/").hides(BADGE);
    let earlier = server.tool("ann").feed("", "NOW");
    let token = earlier.last().unwrap()["token"].as_str().unwrap();
    ann.submit("sum", SUM, "AC").says(BADGE);
    let later = server
        .tool("ann")
        .feed(&format!("?since_token={token}"), "LATER");
    assert_eq!(later.last().unwrap()["type"], "clarifications");
}

#[test]
fn interactive_and_imported_problems_are_served() {
    let scene = contest("");
    let workspace = scene
        .read("judge.toml")
        .replace("'sum', 'product'", "'talk', 'package'");
    let interactor = "#!/bin/sh\necho 2 3\nread -r sum\n[ \"$sum\" = 5 ]";
    scene
        .write("judge.toml", workspace)
        .problem("problems/talk", "interactor.source = 'ask'", &[("1\n", "")])
        .write("problems/talk/ask", interactor)
        .write("problems/package/problem.yaml", "limits: {time_limit: 2}")
        .write("problems/package/problem_statement/problem.en.tex", "Add.")
        .write("problems/package/data/secret/1.in", "2 3\n")
        .write("problems/package/data/secret/1.ans", "5\n");
    let server = Server::start(&scene);
    server.user("jury").get("/jury").says("LaTeX");
    let ann = server.user("ann");
    for problem in ["talk", "package"] {
        ann.submit(problem, PRODUCT, "WA");
        ann.submit(problem, SUM, "AC");
    }
}

#[test]
fn a_contest_that_is_over_before_it_is_served_gets_a_warning() {
    let (over, late) = ("already over", "all work will be late");
    for (year, keys, warning) in [
        (2001, "", over),
        (2999, "", ""),
        (2001, "late-penalty = '10%/day'", late),
        (2001, "adjustments = 'short.csv'", over),
        (2001, "adjustments = 'long.csv'", ""),
    ] {
        let times = format!("start = '2001-01-01 10:00'\nend = '{year}-01-02 10:00'");
        let scene = contest(&format!("{times}\n{keys}"));
        scene.write("short.csv", "contestant,extension\nann,2 days\n");
        scene.write(
            "long.csv",
            "contestant,problem,extension\nann,sum,2060-01-01 10:00\n",
        );
        let log = Server::start(&scene).daemon.log();
        for one in [over, late] {
            assert_eq!(log.contains(one), one == warning, "{keys}: {log}");
        }
    }
}
