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
mod room;
mod sight;
mod spawn;
mod startup;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use self::command::Command;
use self::landlock::Landlock;
use self::mounts::Mounts;
use self::room::Room;
use self::spawn::{Confinement, SpawnError, Spawner};
use super::scratch::run_folder;
use super::wire::{Channel, Launch, Notice, Order, SLOT_ARGUMENT};

/// Serves as a slot and exits, if this process was started as one. Call it first in `main`.
pub fn serve_slot_if_asked() {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == SLOT_ARGUMENT)
    {
        std::process::exit(i32::from(startup::start_and_serve().is_err()));
    }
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
        let [stdin, stdout, stderr, contents @ ..] = files.as_slice() else {
            return Err(io::Error::other("a run's files did not reach its slot"));
        };
        let (mut room, mut confinement) = self.prepare(launch)?;
        room.furnish(&launch.files, contents.first())?;
        let command = Command::new(launch, room.seen())?;
        let stdio = [stdin, stdout, stderr].map(AsFd::as_fd);
        let child = match self
            .spawner
            .spawn(&command, stdio, &launch.limits, &mut confinement)
        {
            Ok(child) => child,
            Err(SpawnError::Exec(code)) => return channel.send(&Notice::CannotExecute(code), &[]),
            Err(SpawnError::Setup(error)) => return Err(error),
        };
        let report = watch::Watch {
            child,
            limits: launch.limits,
            room: &room,
            stdio,
            child_signals: self.child_signals.as_fd(),
            channel,
        }
        .until_the_end()?;
        // Closed before the judge hears, so that its own pipe ends are the last.
        drop(files);
        let lost_modes = launch.builds && matches!(self.walls, Walls::Reduced(_));
        let folder = launch
            .wants_folder
            .then(|| room.hand_over(lost_modes))
            .transpose()?;
        let attached: Vec<_> = folder.iter().map(AsFd::as_fd).collect();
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
