//! The judge's side: a pool of slots, and the choice of level.

use std::io;
use std::os::fd::AsFd;
use std::path::{self, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::api::{
    Conversation, Data, Dialogue, Finished, Level, Limits, Outcome, Request, Sandbox, SandboxError,
    Settings,
};
use super::converse::converse;
use super::handle::{Running, Slot, memory_file, private_input};
use super::scratch::Scratch;
use super::sys;
use super::wire::{Channel, Setup};

/// A sandbox made of slot processes, one for each run in progress.
pub struct Slots {
    program: PathBuf,
    setup: Setup,
    idle: Mutex<Vec<Slot>>,
    channels: Mutex<Vec<Weak<Channel>>>,
    cancelled: AtomicBool,
    runs: AtomicU64,
    // Last, so that the slots have ended before it is removed.
    scratch: Arc<Scratch>,
}

/// Whether `level` works on this host. The error says why not, and the fix.
pub fn probe(settings: &Settings, level: Level) -> Result<(), SandboxError> {
    Slots::start_at(settings, level).map(drop)
}

/// The most stack that any run can have: the judge's own hard limit, if it has no right to lift it.
pub fn stack_ceiling() -> Option<u64> {
    let limit = getrlimit(Resource::Stack);
    let lifted = Rlimit {
        current: limit.current,
        maximum: None,
    };
    let is_stuck = |_: &u64| setrlimit(Resource::Stack, lifted).is_err();
    limit.maximum.filter(is_stuck)
}

/// The judge's own hard limits that a run inherits, and that can change how it ends.
pub fn inherited_limits() -> Vec<Option<u64>> {
    let others = [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize];
    let others = others.map(|resource| getrlimit(resource).maximum);
    others.into_iter().chain([stack_ceiling()]).collect()
}

impl Slots {
    /// Starts the first slot, and proves the level with a whole run.
    pub fn start(settings: Settings) -> Result<Slots, SandboxError> {
        if let Some(level) = settings.level {
            return Slots::start_at(&settings, level);
        }
        for level in [Level::Full, Level::Reduced] {
            match Slots::start_at(&settings, level) {
                Err(SandboxError::Unavailable { .. }) => {}
                other => return other,
            }
        }
        Slots::start_at(&settings, Level::None)
    }

    fn start_at(settings: &Settings, level: Level) -> Result<Slots, SandboxError> {
        let scratch = Arc::new(Scratch::claim(&settings.scratch)?);
        let hidden = (settings.hidden.iter().chain([&settings.scratch]))
            .filter_map(|path| path.canonicalize().or_else(|_| path::absolute(path)).ok())
            .map(PathBuf::into_os_string);
        let slots = Slots {
            program: settings.slot_program.clone(),
            setup: Setup {
                level,
                landlock_abi: sys::landlock_abi(),
                scratch: scratch.path().into(),
                hidden: hidden.collect(),
            },
            idle: Mutex::default(),
            channels: Mutex::default(),
            cancelled: AtomicBool::new(false),
            runs: AtomicU64::new(0),
            scratch,
        };
        slots.try_out().map_err(|error| SandboxError::Unavailable {
            level,
            reason: match error {
                SandboxError::Failed(cause) => cause.to_string(),
                other => other.to_string(),
            },
            fix: fix(level),
        })?;
        Ok(slots)
    }

    /// Some hosts grant a namespace and then refuse what is done in it, so only a run is proof.
    fn try_out(&self) -> Result<(), SandboxError> {
        let finished = self.run(&Request {
            command: ["/bin/sh", "-c", ": > probe"].map(String::from).to_vec(),
            env: Vec::new(),
            readable: &[],
            program_folder: None,
            files: Vec::new(),
            stdin: Data::Bytes(b""),
            limits: Limits {
                cpu: Duration::from_secs(10),
                wall: Duration::from_secs(60),
                memory: 256 << 20,
                output: 1 << 20,
                processes: 8,
            },
            wants_folder: false,
            builds: false,
        })?;
        match finished.outcome {
            Outcome::Exited(0) => Ok(()),
            other => Err(io::Error::other(format!("a trial run ended as {other:?}")).into()),
        }
    }

    fn take_slot(&self) -> io::Result<Slot> {
        // A slot that was killed while it was idle is no reason to fail a run.
        while let Some(mut slot) = lock(&self.idle).pop() {
            if slot.is_alive() {
                return Ok(slot);
            }
        }
        let slot = Slot::start(&self.program, &self.setup)?;
        let mut channels = lock(&self.channels);
        channels.retain(|channel| channel.strong_count() > 0);
        channels.push(Arc::downgrade(slot.channel()));
        if self.cancelled.load(Ordering::SeqCst) {
            slot.channel().hang_up();
        }
        Ok(slot)
    }

    /// Lends `N` slots to `work`. After a failure their state is unknown, so they are ended.
    fn with_slots<const N: usize, T>(
        &self,
        work: impl FnOnce([Running; N]) -> Result<T, SandboxError>,
    ) -> Result<T, SandboxError> {
        self.check_not_cancelled()?;
        let slots = (0..N)
            .map(|_| self.take_slot())
            .collect::<io::Result<Vec<_>>>();
        let result = slots.map_err(SandboxError::from).and_then(|slots| {
            let done = work(std::array::from_fn(|index| {
                let serial = self.runs.fetch_add(1, Ordering::Relaxed);
                let on_disk = (self.level() != Level::Full).then_some(&self.scratch);
                Running::new(&slots[index], serial, on_disk)
            }))?;
            lock(&self.idle).extend(slots.into_iter().rev());
            Ok(done)
        });
        self.check_not_cancelled()?;
        result
    }

    fn check_not_cancelled(&self) -> Result<(), SandboxError> {
        if self.cancelled.load(Ordering::SeqCst) {
            return Err(SandboxError::Cancelled);
        }
        Ok(())
    }
}

impl Sandbox for Slots {
    fn level(&self) -> Level {
        self.setup.level
    }

    fn run(&self, request: &Request) -> Result<Finished, SandboxError> {
        self.with_slots(|[run]| {
            let stdin = private_input(request.stdin)?;
            let (stdout, stderr) = (memory_file(c"stdout")?, memory_file(c"stderr")?);
            run.launch(
                request,
                request.limits,
                [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()],
            )?;
            loop {
                if let Some(end) = run.next_end(request)? {
                    return Ok(end.finish(stdout, stderr)?);
                }
            }
        })
    }

    fn converse(
        &self,
        first: &Request,
        second: &Request,
        options: &Dialogue,
    ) -> Result<Conversation, SandboxError> {
        self.with_slots(|runs| converse(runs, [first, second], options))
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        for channel in lock(&self.channels).iter().filter_map(Weak::upgrade) {
            channel.hang_up();
        }
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        // Lets the slots wind up side by side before each is waited for.
        self.cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn fix(level: Level) -> &'static str {
    match level {
        Level::Full => {
            "it needs Linux 5.14 and user namespaces that may mount: on Ubuntu 24.04 run \
             `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, and give Docker \
             `--security-opt seccomp=unconfined --security-opt apparmor=unconfined \
             --security-opt systempaths=unconfined`"
        }
        Level::Reduced => {
            "it needs Linux 5.13 with `landlock` in the `lsm=` boot option, and in a container \
             Docker 23 or later"
        }
        Level::None => {
            "it needs Linux with /proc mounted, /bin/sh, and a cache that can be written"
        }
    }
}
