//! The kinds of host that the judge meets, each imitated on this one.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use serde_json::Value;

use crate::support::{JUDGE, Ran, Scene};

/// No account has this id, so its processes are the tests' alone.
const ORDINARY_USER: u32 = 54_321;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    Plain,
    /// An ordinary user if root runs the tests, and otherwise root of a user namespace.
    OtherUser,
    /// Like Docker.
    RefusesNamespaces,
    /// Like Ubuntu 24.04.
    RefusesMounts,
    /// Refuses namespaces, and has no newer Landlock than this.
    LandlockAbi(u32),
}

/// A host, and the level that the judge is to have there.
#[derive(Clone, Copy, Debug)]
pub struct Host(pub &'static str, pub Quirk);

pub const FULL: Host = Host("full", Quirk::Plain);
pub const REDUCED: Host = Host("reduced", Quirk::Plain);
pub const NONE: Host = Host("none", Quirk::Plain);
pub const LEVELS: [Host; 2] = [FULL, REDUCED];
pub const EVERY_LEVEL: [Host; 3] = [FULL, REDUCED, NONE];
pub const HOSTS: [Host; 8] = [
    FULL,
    REDUCED,
    Host("full", Quirk::OtherUser),
    Host("reduced", Quirk::OtherUser),
    Host("reduced", Quirk::RefusesNamespaces),
    Host("reduced", Quirk::RefusesMounts),
    Host("reduced", Quirk::LandlockAbi(2)),
    Host("reduced", Quirk::LandlockAbi(4)),
];

/// Both levels, as both users.
pub const UNFILTERED: [Host; 4] = [HOSTS[0], HOSTS[1], HOSTS[2], HOSTS[3]];

const HOLD_LANDLOCK: &str = "#define _GNU_SOURCE
#include <dlfcn.h>
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long (*real)(long, ...) = dlsym(RTLD_NEXT, \"syscall\");
    long result = real(number, a, b, c, d, e, f);
    return number == 444 && c == 1 && result > ABI ? ABI : result;
}";

impl Host {
    /// `judge` with these arguments, to be started by [`Host::spawn`].
    pub fn command(self, scene: &Scene, arguments: &str) -> Command {
        let mut command = match self.1 {
            Quirk::OtherUser => as_other_user(scene),
            _ => scene.start(JUDGE),
        };
        if let Quirk::LandlockAbi(abi) = self.1 {
            let source = format!("#define ABI {abi}\n{HOLD_LANDLOCK}");
            command.env(
                "LD_PRELOAD",
                shared_library(scene, &format!("abi{abi}"), &source),
            );
        }
        command.args(shlex::split(arguments).unwrap());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `judge run`, fresh and as JSON. Where the host rules out better levels, the judge chooses.
    pub fn run_command(self, scene: &Scene, arguments: &str) -> Command {
        let level = match self.1 {
            Quirk::Plain | Quirk::OtherUser => self.0,
            _ => "auto",
        };
        self.command(
            scene,
            &format!("run {arguments} --json --rerun --sandbox {level}"),
        )
    }

    /// [`Host::run_command`], started by a shell that first runs `prelude`.
    pub fn run_after(self, scene: &Scene, prelude: &str, arguments: &str) -> Ran {
        let judge = self.run_command(scene, arguments);
        let mut shell = scene.start("sh");
        shell.args(["-c", &format!("{prelude}; exec \"$0\" \"$@\"")]);
        shell.arg(judge.get_program()).args(judge.get_args());
        shell.output().unwrap().into()
    }

    pub fn spawn(self, command: &mut Command) -> Child {
        // A filter holds for one thread and for what that thread starts.
        std::thread::scope(|scope| {
            let filtered = scope.spawn(|| {
                if let Some(filter) = self.outer_filter() {
                    seccompiler::apply_filter(&filter).unwrap();
                }
                command.spawn().unwrap()
            });
            filtered.join().unwrap()
        })
    }

    pub fn output(self, command: &mut Command) -> Ran {
        self.spawn(command).wait_with_output().unwrap().into()
    }

    /// The results of a `judge run`, which must have had this host's level and these verdicts.
    #[track_caller]
    pub fn results(self, ran: &Ran, verdicts: &[&str]) -> Vec<Value> {
        let document = ran.json();
        assert_eq!(document["isolation"], self.0, "{self:?}: {ran:?}");
        let results = document["results"].as_array().unwrap();
        let got: Vec<_> = results.iter().map(|result| &result["verdict"]).collect();
        assert_eq!(got, verdicts, "{self:?}: {document:#}");
        results.clone()
    }

    #[track_caller]
    pub fn expect_all(self, scene: &Scene, arguments: &str, verdicts: &[&str]) -> Vec<Value> {
        self.results(
            &self.output(&mut self.run_command(scene, arguments)),
            verdicts,
        )
    }

    #[track_caller]
    pub fn expect(self, scene: &Scene, arguments: &str, verdict: &str) -> Value {
        self.expect_all(scene, arguments, &[verdict]).remove(0)
    }

    fn outer_filter(self) -> Option<BpfProgram> {
        let refused = match self.1 {
            Quirk::Plain | Quirk::OtherUser => return None,
            Quirk::RefusesMounts => {
                let calls = [libc::SYS_mount, libc::SYS_fsopen, libc::SYS_move_mount];
                BTreeMap::from(calls.map(|call| (call, Vec::new())))
            }
            Quirk::RefusesNamespaces | Quirk::LandlockAbi(_) => {
                let flag = libc::CLONE_NEWUSER as u64;
                let has_flag = SeccompCmpOp::MaskedEq(flag);
                let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, has_flag, flag);
                let rule = SeccompRule::new(vec![condition.unwrap()]).unwrap();
                BTreeMap::from([
                    (libc::SYS_clone, vec![rule]),
                    (libc::SYS_unshare, Vec::new()),
                ])
            }
        };
        Some(filter(refused, libc::EPERM))
    }
}

fn filter(refused: BTreeMap<i64, Vec<SeccompRule>>, error: i32) -> BpfProgram {
    let refusal = SeccompAction::Errno(error as u32);
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, architecture);
    filter.unwrap().try_into().unwrap()
}

/// Makes a call fail for the calling test and all that it starts: always, or where a rule fits.
pub fn refuse_on_this_thread(call: i64, rules: Vec<SeccompRule>, error: i32) {
    seccompiler::apply_filter(&filter(BTreeMap::from([(call, rules)]), error)).unwrap();
}

fn as_other_user(scene: &Scene) -> Command {
    if !rustix::process::geteuid().is_root() {
        let mut command = scene.start("unshare");
        command.args(["--map-root-user", JUDGE]);
        return command;
    }
    // The binary and the shared cache may lie where only root can go.
    let top = scene.path("..").canonicalize().unwrap();
    let judge = top.join("judge");
    if !judge.exists() {
        if fs::hard_link(JUDGE, &judge).is_err() {
            succeed(Command::new("cp").arg(JUDGE).arg(&judge));
        }
        fs::set_permissions(&judge, Permissions::from_mode(0o755)).unwrap();
    }
    std::os::unix::fs::chown(&top, Some(ORDINARY_USER), None).unwrap();
    succeed(
        Command::new("chown")
            .arg("-R")
            .arg(ORDINARY_USER.to_string())
            .arg(scene.path("")),
    );
    let mut command = scene.start(judge);
    command
        .env("JUDGE_CACHE_DIR", top.join("other-cache"))
        .env("HOME", scene.path("home"))
        .env("PATH", "/usr/local/bin:/usr/bin:/bin")
        .uid(ORDINARY_USER)
        .gid(ORDINARY_USER);
    command
}

/// Makes `command` run as the user that the judge is on this host.
pub fn as_same_user(host: Host, command: &mut Command) -> &mut Command {
    if host.1 == Quirk::OtherUser && rustix::process::geteuid().is_root() {
        command.uid(ORDINARY_USER).gid(ORDINARY_USER);
    }
    command
}

/// Builds a library to preload into the judge.
pub fn shared_library(scene: &Scene, name: &str, source: &str) -> PathBuf {
    let library = scene.path(&format!("{name}.so"));
    if !library.exists() {
        let file = format!("{name}.c");
        scene.write(&file, source);
        succeed(
            scene
                .start("gcc")
                .args(["-shared", "-fPIC", &file, "-ldl", "-o"])
                .arg(&library),
        );
    }
    library
}

#[track_caller]
fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}
