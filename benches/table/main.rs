//! Measures the judge beside a floor and its peers, and prints a Markdown table. `scripts/bench` runs it.

mod floor;
mod judge;
mod measure;
mod peers;
mod programs;
mod rows;
mod scene;
mod table;

use std::process::ExitCode;

use rows::{ROWS, Row};
use scene::Scene;
use table::Line;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    // Only `cargo bench` passes it; `cargo test --all-targets` runs this program too.
    if !names.iter().any(|name| name == "--bench") {
        eprintln!("this is a benchmark: run scripts/bench");
        return ExitCode::SUCCESS;
    }
    names.retain(|name| name != "--bench");
    match chosen(&names).and_then(|rows| measure_all(&rows)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn chosen(names: &[String]) -> Result<Vec<&'static Row>> {
    if names.is_empty() {
        return Ok(ROWS.iter().filter(|row| row.by_default).collect());
    }
    let named = |name: &String| {
        ROWS.iter().find(|row| row.name == name).ok_or_else(|| {
            let known: Vec<_> = ROWS.iter().map(|row| row.name).collect();
            format!(
                "there is no row `{name}`; the rows are {}",
                known.join(", ")
            )
            .into()
        })
    };
    names.iter().map(named).collect()
}

/// A row that can't be measured is shown as such, and doesn't cost the others.
fn measure_all(rows: &[&Row]) -> Result {
    println!("{}", table::HEAD);
    let mut has_failed = false;
    for row in rows {
        let measured = Scene::new(row.name).and_then(|scene| (row.measure)(&scene));
        for line in measured.unwrap_or_else(|error| vec![Line::failed(row.name, &error)]) {
            println!("{line}");
            has_failed |= line.has_failed();
        }
    }
    match has_failed {
        true => Err("something could not be measured".into()),
        false => Ok(()),
    }
}
