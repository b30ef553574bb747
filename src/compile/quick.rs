//! A quicker first try at building C++. Only the plain build may refuse a source, so this changes no message.

use std::path::Path;

use super::BuildError::{self, Rejected};
use super::command::Placeholders;
use super::{compiler, header};
use crate::sandbox::{Folder, PROGRAM_FOLDER, RunRequest, Sandbox};
use crate::text::units::MIB;

/// It links a static program in two thirds of the usual linker's time.
const GOLD: &str = "/usr/bin/ld.gold";

/// The outcome, unless it takes a plain build to tell. `header` is the folder of a precompiled one.
pub fn build(
    sandbox: &dyn Sandbox,
    context: &Placeholders,
    plain: &RunRequest,
    header: Option<&Path>,
) -> Option<Result<Folder, BuildError>> {
    let mut request = RunRequest {
        program_folder: header,
        ..plain.clone()
    };
    if header.is_some() {
        let file = format!("{PROGRAM_FOLDER}/{}", header::FILE);
        request.command.extend(["-include".into(), file]);
    }
    if takes_gold(context, &plain.command) {
        // The plugin serves only `-flto`.
        let options = ["-fuse-ld=gold", "-fno-use-linker-plugin"];
        request.command.extend(options.map(str::to_owned));
    }
    if request.command == plain.command {
        return None;
    }
    // The compiler spends less time in the kernel when its heap grows in large steps.
    let heap_step = (16 * MIB).to_string();
    request.env.push(("MALLOC_TOP_PAD_".into(), heap_step));
    match compiler::run(sandbox, request) {
        Ok(product) => {
            tracing::debug!(has_header = header.is_some(), "built at the quick try");
            Some(Ok(product))
        }
        // The compiler refused it before any linker ran, just as it would again.
        Err(Rejected(why))
            if header.is_none() && !context.program.from_windows && is_compilers(&why) =>
        {
            Some(Err(Rejected(why)))
        }
        Err(_) => None,
    }
}

/// Only the system's `g++` does, on the processor where that is tested, and if nobody has said how to link.
fn takes_gold(context: &Placeholders, command: &[String]) -> bool {
    let is_for_linker = |word: &String| {
        let starts = ["-fuse-ld", "-flto", "-fsanitize", "-Wl,", "-Xlinker", "-z"];
        starts.iter().any(|start| word.starts_with(start))
    };
    let recipe = &context.program.recipe;
    cfg!(target_arch = "x86_64")
        && recipe.precompiles_headers
        && recipe.build[0] == "g++"
        && context.installed.readable.is_empty()
        && command.iter().any(|word| word == "-static")
        && !command.iter().any(is_for_linker)
        && Path::new(GOLD).exists()
}

/// The compiler names a line and a column, and the linker doesn't. The usual linker would need more time, not less.
fn is_compilers(message: &str) -> bool {
    let limit = message.strip_prefix(compiler::WENT_OVER);
    limit.is_some_and(|limit| limit.starts_with(" time"))
        || regex::regex!(r":\d+:\d+: (fatal )?error: ").is_match(message)
}
