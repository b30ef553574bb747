//! The hard limits that the judge was started under, which no run can go beyond.

use std::fmt;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

/// The files that a run may have open.
pub const OPEN_FILES: u64 = 1024;
/// Where the kernel counts all of a user's processes, the room left for those outside the run.
pub const SPARE_PROCESSES: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rationed {
    AddressSpace,
    Data,
    CpuTime,
    FileSize,
    Stack,
    OpenFiles,
    Processes,
}

impl Rationed {
    pub(super) const ALL: [Self; 7] = [
        Self::AddressSpace,
        Self::Data,
        Self::CpuTime,
        Self::FileSize,
        Self::Stack,
        Self::OpenFiles,
        Self::Processes,
    ];

    pub(super) fn resource(self) -> Resource {
        match self {
            Self::AddressSpace => Resource::As,
            Self::Data => Resource::Data,
            Self::CpuTime => Resource::Cpu,
            Self::FileSize => Resource::Fsize,
            Self::Stack => Resource::Stack,
            Self::OpenFiles => Resource::Nofile,
            Self::Processes => Resource::Nproc,
        }
    }

    /// Its hard limit, if that is below what some run may be given.
    pub fn ceiling(self) -> Option<Ceiling> {
        let limit = getrlimit(self.resource());
        let most = limit.maximum?;
        let binds = match self {
            // The slots lift this one where they have the right to.
            Self::Stack => {
                let maximum = None;
                setrlimit(Resource::Stack, Rlimit { maximum, ..limit }).is_err()
            }
            Self::OpenFiles => most < OPEN_FILES,
            Self::Processes => most < u64::from(rustix::system::sysinfo().procs) + SPARE_PROCESSES,
            _ => true,
        };
        binds.then_some(Ceiling { on: self, most })
    }

    /// The shell command that shows its hard limit.
    pub fn command(self) -> &'static str {
        match self {
            Self::AddressSpace => "ulimit -Hv",
            Self::Data => "ulimit -Hd",
            Self::CpuTime => "ulimit -Ht",
            Self::FileSize => "ulimit -Hf",
            Self::Stack => "ulimit -Hs",
            Self::OpenFiles => "ulimit -Hn",
            Self::Processes => "ulimit -Hu",
        }
    }
}

/// An inherited limit, in the kernel's units. It is shown as a clause about a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceiling {
    pub on: Rationed,
    pub most: u64,
}

/// Those of this process's hard limits that can change how a run ends.
pub fn inherited_limits() -> Vec<Ceiling> {
    Rationed::ALL
        .into_iter()
        .filter_map(Rationed::ceiling)
        .collect()
}

impl fmt::Display for Ceiling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = match self.most {
            bytes if bytes % (1 << 20) == 0 => format!("{} MiB", bytes >> 20),
            bytes if bytes % (1 << 10) == 0 => format!("{} KiB", bytes >> 10),
            bytes => format!("{bytes} B"),
        };
        let (what, most) = match self.on {
            Rationed::AddressSpace => ("address space", size),
            Rationed::Data => ("data size", size),
            Rationed::CpuTime => ("CPU time", format!("{} s", self.most)),
            Rationed::FileSize => ("file size", size),
            Rationed::Stack => ("stack", size),
            Rationed::OpenFiles => ("number of open files", self.most.to_string()),
            Rationed::Processes => ("user's number of processes", self.most.to_string()),
        };
        write!(
            formatter,
            "its {what} was held to {most} by a limit that the judge inherited (`{}`)",
            self.on.command()
        )
    }
}
