//! A slot at work: it takes one order after another from the judge.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use super::super::pauses::Pauses;
use super::super::scratch::run_folder;
use super::super::wire::{Channel, Launch, Notice, Order};
use super::command::Command;
use super::landlock::Confinement;
use super::landlock::Landlock;
use super::mounts::Mounts;
use super::procfs;
use super::run_folders::RunFolders;
use super::spawn::{SpawnError, Spawner};
use super::stdout::Stdout;
use super::tracer::Tracer;
use super::watch;

/// A run that leaves more bytes than this may have filled the disk.
const LARGE_OUTPUT: u64 = 64 << 10;

/// What a slot keeps from run to run, by level.
pub enum Walls {
    Full(Mounts),
    Reduced(Landlock),
    None,
}

pub struct Server {
    pub walls: Walls,
    pub scratch: PathBuf,
    pub spawner: Spawner,
    pub writes: procfs::WriteCounter,
    pub child_signals: OwnedFd,
}

impl Server {
    /// Returns when the judge hangs up or dies.
    pub fn serve(&mut self, channel: &Channel) -> io::Result<()> {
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
        let (mut folders, mut confinement) = self.prepare(launch)?;
        folders.furnish(&launch.files, files.next().as_ref())?;
        let command = Command::new(launch, folders.seen())?;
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
            folders: &folders,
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
                .map(|tracing| Tracer::new(&folders, limits, tracing)),
        }
        .until_the_end()?;
        let lost_modes = launch.builds && matches!(self.walls, Walls::Reduced(_));
        let folder = launch
            .wants_folder
            .then(|| folders.hand_over(lost_modes))
            .transpose()?;
        let attached: Vec<_> = folder.iter().map(AsFd::as_fd).collect();
        if folders.is_on_disk() && report.output > LARGE_OUTPUT {
            // The judge may need the space for its next step.
            drop(folders);
            return channel.send(&Notice::Ended(report), &attached);
        }
        channel.send(&Notice::Ended(report), &attached)?;
        // The run's folders are cleared only now, while the judge is busy with the result.
        if let (Walls::Full(mounts), None) = (&mut self.walls, folder) {
            // A run mount that cannot be moved is unmounted at once instead.
            let _ = mounts.retire(folders);
        }
        Ok(())
    }

    fn prepare(&mut self, launch: &Launch) -> io::Result<(RunFolders, Confinement)> {
        let folder = run_folder(&self.scratch, launch.serial);
        match &mut self.walls {
            Walls::Full(mounts) => mounts.prepare(launch),
            Walls::Reduced(landlock) => {
                let folders = RunFolders::on_disk(&folder, launch)?;
                Ok((folders, landlock.confinement(launch, &folder)?))
            }
            Walls::None => Ok((RunFolders::on_disk(&folder, launch)?, Confinement::None)),
        }
    }
}
