//! The HTML reports, in a real browser.

mod browser;

use browser::Step::{Attributes, Click, FitsTheWindow, Texts};
use browser::visit;

use crate::reports::class;
use crate::support::{ECHO_C, Scene, assert_has};

const NAMES: &str = "tbody td:nth-child(2)";

#[test]
fn standings_sort_and_lead_to_a_test() {
    let scene = class();
    scene.judge("grade class --out out").exits(0);
    let (script, formula, maria) = ("<script>alert(1)", "=1+1", "Мария 李");
    let steps = [
        Texts(NAMES, &[maria, "Boris", script, formula]),
        Texts("section", &[]),
        FitsTheWindow,
        Click("th:nth-child(2) button"),
        Texts(NAMES, &[script, formula, "Boris", maria]),
        // By number: as text, 40 would come before 100.
        Click("th:nth-child(4) button"),
        Texts(NAMES, &[maria, "Boris", script, formula]),
        Click("th:nth-child(4) button"),
        Texts(NAMES, &[script, formula, "Boris", maria]),
        Click("td[data-key='40'] a"),
        Texts("table", &[]),
        Texts("section h2 > *", &["Boris", "wrong answer", "40/100"]),
        Attributes(".times path", "class", &["AC", "WA"]),
        Texts(".diff > span", &["- 8818", "+ -7303"]),
        FitsTheWindow,
        Click("details:not([open]) summary"),
        Texts(".diff .got", &["+ -7303", "+ -7404"]),
        Click("button.test"),
        Texts("aside pre", &["11 22\n", "33\n"]),
        Click("aside button"),
        Click(".back"),
        Texts("section, aside", &[]),
        Click("tbody tr:nth-child(2) td:last-child a"),
        Texts("section h2 > :first-child", &[formula]),
        Texts(
            ".diff .got",
            &[r"+ \x1b[2J\xff·</pre><script>alert(1)</script>]]>"],
        ),
    ];
    visit(&scene, "out/index.html", &steps);
    let index = scene.read("out/index.html");
    assert_eq!(index.matches("<script").count(), 1);
    assert_eq!(
        index.matches("4101 1313").count(),
        2,
        "the preview, and one failure"
    );
    assert_has(&index, r#"href="feedback/Boris.html""#);
    assert!(!index.contains("http:") && !index.contains("https:"));
}

#[test]
fn a_contestants_page_shows_everything_at_once() {
    let scene = class();
    scene.judge("grade class --out out").exits(0);
    let page = "out/feedback/script-alert-1.html";
    let steps = [
        Texts("h1", &["<script>alert(1)"]),
        Texts("tbody td", &["Two numbers", "compile error", "0"]),
        Texts("section h2 > :first-child", &["Two numbers"]),
        FitsTheWindow,
    ];
    visit(&scene, page, &steps);
    assert!(!scene.read(page).contains("<script"));
}

#[test]
fn boards_are_drawn_with_their_differences() {
    let board = |row: &str| format!("{0}{row}\n{0}00000000\n", "00000000\n".repeat(3));
    let scene = Scene::new();
    scene
        .problem(
            "p",
            "board = 'discs'",
            &[(&board("00021000"), &board("00011000"))],
        )
        .write("echo.c", ECHO_C);
    scene.judge("run p echo.c --html page.html").exits(1);
    let d5 = "M3.06 3.06h.88v.88h-.88z";
    let steps = [
        Attributes(".board .black", "d", &["M4 3h0", "M4 3h0", "M3 3h0M4 3h0"]),
        Attributes(".board .marks", "d", &[d5, d5]),
        FitsTheWindow,
    ];
    visit(&scene, "page.html", &steps);
}
