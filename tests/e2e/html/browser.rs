//! Opens a page in headless Chromium: `$CHROMIUM`, or the one on the `PATH`.

use std::sync::Mutex;

use crate::support::Scene;

const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=500,900",
    "--virtual-time-budget=20000",
    "--dump-dom",
];

/// A browser is a dozen processes.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// What a reader does, or expects among the visible elements that match a selector.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Click(&'a str),
    Texts(&'a str, &'a [&'a str]),
    Attributes(&'a str, &'a str, &'a [&'a str]),
    FitsTheWindow,
}

#[track_caller]
pub fn visit(scene: &Scene, page: &str, steps: &[Step]) {
    let (mut actions, mut expected) = (Vec::new(), Vec::new());
    for step in steps {
        let (action, selector, values) = match *step {
            Step::Click(selector) => ("click", selector, None),
            Step::Texts(selector, texts) => ("text", selector, Some(texts)),
            Step::Attributes(selector, name, values) => (name, selector, Some(values)),
            Step::FitsTheWindow => ("overflow", "html", Some(&[][..])),
        };
        actions.push((action, selector));
        expected.extend(values);
    }
    let probe = format!(
        r#"<script id="steps" type="application/json">{}</script><script type="module">{}</script>"#,
        serde_json::to_string(&actions).unwrap(),
        include_str!("probe.js")
    );
    scene.write("probed.html", scene.read(page) + &probe);
    assert_eq!(seen(&dump(scene, "probed.html")), expected);
}

fn dump(scene: &Scene, page: &str) -> String {
    let _turn = ONE_AT_A_TIME.lock();
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = scene.start(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(FLAGS);
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(scene.path(page)).output();
    let output = output.expect("Chromium is installed");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn seen(dom: &str) -> Vec<Vec<String>> {
    let title = &dom[dom.find("<title>").unwrap()..dom.find("</title>").unwrap()];
    let xml = format!("{title}</title>");
    let title = roxmltree::Document::parse(&xml).unwrap();
    let title = title.root_element().text().unwrap();
    serde_json::from_str(title).unwrap_or_else(|_| panic!("the probe didn't finish: {title}"))
}
