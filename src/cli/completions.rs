//! `judge completions`.

use clap::Args;
use clap_complete::Shell;

use super::exit::Exit;
use super::output::print;
use crate::error::Error;

const EXAMPLES: &str = "\
Examples:
  source <(judge completions bash)
  judge completions fish > ~/.config/fish/completions/judge.fish";

/// Print the script that completes judge's commands and flags in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut command: clap::Command) -> Result<Exit, Error> {
        // Into memory first: the generator panics if its writer fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "judge", &mut script);
        print(|out| out.write_all(&script))?;
        Ok(Exit::Success)
    }
}
