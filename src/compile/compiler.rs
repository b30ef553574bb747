//! Runs a compiler in the sandbox, and tells whose fault a failure is.

use std::time::Duration;

use super::BuildError::{self, Failed, Machine, Rejected};
use super::built::window;
use crate::model::Recipe;
use crate::sandbox::{Data, Finished, Folder, Limits, Outcome, RunRequest, Sandbox, signal_name};
use crate::text::units::{self, MIB};
use crate::text::{printable, shorten};

/// How the refusal of a build that met a limit starts.
pub const WENT_OVER: &str = "the compiler went over its";
const OUTPUT: u64 = 512 * MIB;
const MESSAGE_LINES: usize = 60;
const MESSAGE_WIDTH: usize = 300;
const SUPPLY_TESTLIB: &str = "the judge has no testlib.h of its own: get it from \
    github.com/MikeMirzayanov/testlib and put it beside this source (in `files/` of a Polygon package)";
/// A driver says this of a tool that met the output limit, and removes the file that would show it.
const FILE_TOO_LARGE: &str = "File size limit exceeded";
/// What compilers say when the machine let them down.
const HOST_TROUBLE: [&str; 16] = [
    "No space left on device",
    "no space left on device",
    "Disk quota exceeded",
    "Resource temporarily unavailable",
    "Input/output error",
    // A tool was killed below gcc, its linker's driver, Go, rustc or Free Pascal.
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9",
    "terminated with signal 15",
    "signal: killed",
    "signal: terminated",
    "signal: 9 (SIGKILL)",
    "signal: 15 (SIGTERM)",
    "\", error code: -9",
    "\", error code: -15",
    "Can't call the linker",
];

pub fn limits(recipe: &Recipe) -> Limits {
    let cpu = recipe.build_time.min(Duration::from_secs(3600));
    Limits {
        cpu,
        wall: cpu * 2 + Duration::from_secs(5),
        memory: recipe.build_memory,
        output: OUTPUT,
        processes: 200,
    }
}

/// [`run`] for what is prepared once for all builds, which may take longer than any of them.
pub fn prepare(sandbox: &dyn Sandbox, mut request: RunRequest) -> Result<Folder, BuildError> {
    request.limits.cpu *= 4;
    request.limits.wall *= 4;
    run(sandbox, request)
}

/// The working folder of a build that went well.
pub fn run(sandbox: &dyn Sandbox, mut request: RunRequest) -> Result<Folder, BuildError> {
    let mut finished = sandbox.run(&request)?;
    // A slow disk looks like idleness, so the clock never decides at the first try.
    if let Outcome::WallLimit { idle } = finished.outcome {
        request.limits.wall *= if idle { 1 } else { 5 };
        finished = sandbox.run(&request)?;
    }
    let limits = request.limits;
    let over = |limit: String| Rejected(format!("{WENT_OVER} {limit}"));
    Err(match finished.outcome {
        Outcome::Exited(0) => {
            return finished
                .folder
                .ok_or(Failed("the build left no folder".into()));
        }
        Outcome::CpuLimit => over(format!("time limit of {}", units::time(limits.cpu))),
        Outcome::MemoryLimit => over(format!("memory limit of {}", units::size(limits.memory))),
        Outcome::OutputLimit => over(format!("output limit of {}", units::size(limits.output))),
        Outcome::FolderLimit(limit) => Rejected(format!("the compiler made {limit}")),
        Outcome::ProcessLimit => over(format!("limit of {} processes", limits.processes)),
        Outcome::WallLimit { idle: true } => over(format!(
            "wall time limit of {}, idle",
            units::time(limits.wall)
        )),
        Outcome::WallLimit { idle: false } => {
            Machine("the machine is too busy: the compiler got too little time; run again".into())
        }
        // A shell, or Java, reports a signal as an exit code of 128 more.
        Outcome::Signalled(libc::SIGKILL | libc::SIGTERM) | Outcome::Exited(137 | 143) => {
            Failed("the compiler was killed from outside; is the machine short of memory?".into())
        }
        Outcome::Signalled(signal) => {
            let ending = format!("the compiler was ended by {}", signal_name(signal));
            refusal(&finished, &request, ending)
        }
        Outcome::Exited(code) => {
            let ending = format!("the compiler exited with code {code}");
            refusal(&finished, &request, ending)
        }
    })
}

fn refusal(finished: &Finished, request: &RunRequest, ending: String) -> BuildError {
    let said = printable([window(&finished.stdout, 0), window(&finished.stderr, 0)].concat());
    let is_quoted = |text: &str| {
        let holds = |bytes| memchr::memmem::find(bytes, text.as_bytes()).is_some();
        let mut files = request.files.iter();
        files.any(|file| matches!(file.data, Data::Bytes(bytes) if holds(bytes)))
    };
    let says = |text: &str| said.contains(text) && !is_quoted(text);
    let shown = excerpt(&said);
    if HOST_TROUBLE.into_iter().any(says) {
        return Machine(format!("this machine failed the compiler:\n{shown}"));
    }
    Rejected(if said.trim().is_empty() {
        ending
    } else if says(FILE_TOO_LARGE) {
        let limit = units::size(request.limits.output);
        format!("{WENT_OVER} output limit of {limit}")
    } else if said.contains("testlib.h: No such file") {
        format!("{shown}\n{SUPPLY_TESTLIB}")
    } else {
        shown
    })
}

/// The start of a message, without as many warnings as would push its first error out.
fn excerpt(said: &str) -> String {
    let lines: Vec<&str> = said.trim_end().lines().collect();
    let first_error = lines.iter().position(|line| line.contains("error"));
    let skipped = first_error
        .filter(|at| *at > MESSAGE_LINES / 2)
        .map_or(0, |at| at - 3);
    let kept = lines.iter().skip(skipped).take(MESSAGE_LINES);
    let mut shown: Vec<String> = kept.map(|line| shorten(line, MESSAGE_WIDTH)).collect();
    if shown.len() + skipped < lines.len() {
        shown.push("…".into());
    }
    if skipped > 0 {
        shown.insert(0, "…".into());
    }
    shown.join("\n")
}
