//! The judge's hold on one slot, and on the run in it.

use std::ffi::{CStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::disk::copy_range;
use super::fault::HEAR_FROM_A_SLOT;
use super::folder::Folder;
use super::scratch::{Leftover, Scratch};
use super::sys::WhileDoing;
use super::wire::{
    Channel, Launch, Notice, Order, Parcel, RunReport, SLOT_ARGUMENT, Setup, Tracing,
};
use crate::sandbox::api::{Data, Finished, Limits, Placed, RunRequest, SandboxError};

/// A slot process. Dropping it ends the process and whatever runs in it.
pub struct Slot {
    process: Child,
    channel: Arc<Channel>,
}

impl Slot {
    pub fn start(program: &Path, setup: &Setup) -> io::Result<Slot> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(program)
            .arg0("judge-slot")
            .arg(SLOT_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of the terminal's Ctrl-C.
            .process_group(0)
            .spawn()
            .context(format_args!("start {}", program.display()))?;
        let slot = Slot {
            process,
            channel: Arc::new(Channel::new(ours)),
        };
        let answer = slot
            .channel
            .send(setup, &[])
            .and_then(|()| slot.channel.receive());
        match answer {
            Ok((Notice::Ready, _)) => Ok(slot),
            Ok((Notice::Failed(reason), _)) => Err(io::Error::other(reason)),
            _ => Err(io::Error::other(format!(
                "{} ended before it could serve as a slot",
                program.display()
            ))),
        }
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    pub fn channel(&self) -> &Arc<Channel> {
        &self.channel
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.channel.hang_up();
        let _ = self.process.wait();
    }
}

/// One run in a borrowed slot.
pub struct Running<'a> {
    channel: &'a Channel,
    serial: u64,
    on_disk: Option<&'a Arc<Scratch>>,
    tracing: Option<Tracing>,
}

/// What a slot says of its run.
pub enum News {
    Waiting,
    ClosedStdout,
    Ended(End),
}

/// What a slot says of a run that is over.
pub struct End {
    pub report: RunReport,
    folder: Option<Folder>,
}

impl<'a> Running<'a> {
    pub fn new(
        slot: &'a Slot,
        serial: u64,
        on_disk: Option<&'a Arc<Scratch>>,
        tracing: Option<Tracing>,
    ) -> Running<'a> {
        Running {
            channel: &slot.channel,
            serial,
            on_disk,
            tracing,
        }
    }

    pub fn launch(
        &self,
        request: &RunRequest,
        limits: Limits,
        stdio: [BorrowedFd; 3],
        converses: bool,
    ) -> io::Result<()> {
        let (files, contents) = pack(&request.files)?;
        let readable = request.readable.iter().map(|path| absolute(path));
        let launch = Launch {
            serial: self.serial,
            command: request.command.clone(),
            env: request.env.clone(),
            readable: readable.collect::<io::Result<_>>()?,
            program_folder: request.program_folder.map(absolute).transpose()?,
            files,
            limits,
            wants_folder: request.wants_folder,
            builds: request.builds,
            converses,
            tracing: self.tracing,
        };
        let mut attached = stdio.to_vec();
        attached.extend(contents.as_ref().map(File::as_fd));
        let order = Order::Run(Box::new(launch));
        self.channel.send(&order, &attached).context("reach a slot")
    }

    pub fn order(&self, order: &Order) -> io::Result<()> {
        self.channel.send(order, &[]).context("reach a slot")
    }

    /// Blocks for the slot's next notice.
    pub fn news(&self, request: &RunRequest) -> Result<News, SandboxError> {
        let (notice, mut files) = self.channel.receive().context(HEAR_FROM_A_SLOT)?;
        match notice {
            Notice::Ready | Notice::Waiting => Ok(News::Waiting),
            Notice::ClosedStdout => Ok(News::ClosedStdout),
            Notice::Ended(report) => Ok(News::Ended(End {
                report,
                folder: files.pop().map(|top| Folder::new(top, self.leftover())),
            })),
            Notice::CannotExecute(code) => Err(SandboxError::CannotExecute {
                program: request.command.first().cloned().unwrap_or_default(),
                source: io::Error::from_raw_os_error(code),
            }),
            Notice::Untraceable => Err(SandboxError::Untraceable),
            Notice::Failed(reason) => Err(io::Error::other(reason).into()),
        }
    }

    fn leftover(&self) -> Option<Leftover> {
        self.on_disk.map(|scratch| Leftover {
            scratch: Arc::clone(scratch),
            serial: self.serial,
        })
    }
}

impl AsFd for Running<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

impl End {
    pub fn finish(self, mut stdout: File, mut stderr: File) -> io::Result<Finished> {
        stdout.rewind()?;
        stderr.rewind()?;
        Ok(Finished {
            outcome: self.report.outcome,
            usage: self.report.usage,
            stdout,
            stderr,
            folder: self.folder,
        })
    }
}

fn absolute(path: &Path) -> io::Result<OsString> {
    Ok(path::absolute(path)?.into_os_string())
}

/// A file without a name, whose pages count towards no process.
pub fn memory_file(label: &CStr) -> io::Result<File> {
    Ok(memfd_create(label, MemfdFlags::CLOEXEC)?.into())
}

/// A copy of `data` for a run's stdin. It cannot grow, so it is no place to store things.
pub fn private_input(data: Data) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(memfd_create(c"stdin", flags)?);
    append(data, &file)?;
    fcntl_add_seals(&file, SealFlags::GROW)?;
    file.rewind()?;
    Ok(file)
}

fn append(data: Data, mut target: &File) -> io::Result<u64> {
    match data {
        Data::Bytes(bytes) => target.write_all(bytes).map(|()| bytes.len() as u64),
        Data::File(source) => copy_range(source.as_fd(), 0, u64::MAX, target.as_fd()),
    }
    .context("copy a run's input")
}

/// Joins the contents into one file, since a message can carry only a few.
fn pack(files: &[Placed]) -> io::Result<(Vec<Parcel>, Option<File>)> {
    if files.is_empty() {
        return Ok((Vec::new(), None));
    }
    let contents = memory_file(c"placed")?;
    let parcels = files.iter().map(|file| {
        Ok(Parcel {
            name: file.name.clone(),
            aliases: file.aliases.clone(),
            length: append(file.data, &contents)?,
            executable: file.executable,
        })
    });
    Ok((parcels.collect::<io::Result<_>>()?, Some(contents)))
}
