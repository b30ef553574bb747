//! The slot's side: a single-threaded process that starts, watches and buries one run at a time.

mod bpf;
mod command;
mod filter;
mod footprint;
mod landlock;
mod mappings;
mod meter;
mod mounts;
mod namespaces;
mod procfs;
mod ptrace;
mod room;
mod sight;
mod spawn;
mod startup;
mod stdout;
mod tracer;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use self::command::Command;
use self::landlock::Landlock;
use self::mounts::Mounts;
use self::room::Room;
use self::spawn::{Confinement, SpawnError, Spawner};
use self::stdout::Stdout;
use self::tracer::Tracer;
use super::pauses::Pauses;
use super::scratch::run_folder;
use super::wire::{Channel, Launch, Notice, Order, SLOT_ARGUMENT};

/// A run that leaves more bytes than this may have filled the disk.
const LARGE_OUTPUT: u64 = 64 << 10;

/// Serves as a slot and exits, if this process was started as one. Call it first in `main`.
/// Any other process is made to get an error, and no fatal signal, at a limit on file size.
pub fn serve_slot_if_asked() {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == SLOT_ARGUMENT)
    {
        std::process::exit(i32::from(startup::start_and_serve().is_err()));
    }
    super::sys::survive_file_size_limit();
}

/// What a slot keeps from run to run, by level.
enum Walls {
    Full(Mounts),
    Reduced(Landlock),
    None,
}

struct Server {
    walls: Walls,
    scratch: PathBuf,
    spawner: Spawner,
    writes: procfs::WriteCounter,
    child_signals: OwnedFd,
}

impl Server {
    /// Returns when the judge hangs up or dies.
    fn serve(&mut self, channel: &Channel) -> io::Result<()> {
        while let Ok((order, files)) = channel.receive() {
            // Any other order was meant for a run that has ended meanwhile.
            if let Order::Run(launch) = order
                && let Err(error) = self.run(channel, &launch, files)
            {
                channel.send(&Notice::Failed(error.to_string()), &[])?;
            }
        }
        Ok(())
    }

    fn run(&mut self, channel: &Channel, launch: &Launch, files: Vec<OwnedFd>) -> io::Result<()> {
        let mut files = files.into_iter();
        let (Some(stdin), Some(stdout), Some(stderr)) = (files.next(), files.next(), files.next())
        else {
            return Err(io::Error::other("a run's files did not reach its slot"));
        };
        let (mut room, mut confinement) = self.prepare(launch)?;
        room.furnish(&launch.files, files.next().as_ref())?;
        let command = Command::new(launch, room.seen())?;
        let stdio = [&stdin, &stdout, &stderr].map(AsFd::as_fd);
        let pauses = Pauses::start();
        let (limits, traced) = (launch.limits, launch.tracing.is_some());
        let child = match (self.spawner).spawn(&command, stdio, &limits, &mut confinement, traced) {
            Ok(child) => child,
            Err(SpawnError::Exec(code)) => return channel.send(&Notice::CannotExecute(code), &[]),
            Err(SpawnError::Untraceable) => return channel.send(&Notice::Untraceable, &[]),
            Err(SpawnError::Setup(error)) => return Err(error),
        };
        // The watch closes the run's streams before the judge hears, whose pipe ends are then the last.
        let report = watch::Watch {
            child,
            limits,
            room: &room,
            stdin,
            stdout: match launch.converses {
                true => Stdout::pipe(stdout)?,
                false => Stdout::File(stdout),
            },
            stderr,
            child_signals: self.child_signals.as_fd(),
            channel,
            pauses,
            writes: &mut self.writes,
            tracer: launch
                .tracing
                .map(|tracing| Tracer::new(&room, limits, tracing)),
        }
        .until_the_end()?;
        let lost_modes = launch.builds && matches!(self.walls, Walls::Reduced(_));
        let folder = launch
            .wants_folder
            .then(|| room.hand_over(lost_modes))
            .transpose()?;
        let attached: Vec<_> = folder.iter().map(AsFd::as_fd).collect();
        if room.is_on_disk() && report.output > LARGE_OUTPUT {
            // The judge may need the space for its next step.
            drop(room);
            return channel.send(&Notice::Ended(report), &attached);
        }
        channel.send(&Notice::Ended(report), &attached)?;
        // The room is cleared only now, while the judge is busy with the result.
        if let (Walls::Full(mounts), None) = (&mut self.walls, folder) {
            // A room that cannot be moved is unmounted at once instead.
            let _ = mounts.retire(room);
        }
        Ok(())
    }

    fn prepare(&mut self, launch: &Launch) -> io::Result<(Room, Confinement)> {
        let folder = run_folder(&self.scratch, launch.serial);
        match &mut self.walls {
            Walls::Full(mounts) => mounts.prepare(launch),
            Walls::Reduced(landlock) => {
                let room = Room::on_disk(&folder, launch)?;
                Ok((room, landlock.confinement(launch, &folder)?))
            }
            Walls::None => Ok((Room::on_disk(&folder, launch)?, Confinement::None)),
        }
    }
}
