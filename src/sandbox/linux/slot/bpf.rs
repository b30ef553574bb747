//! Turns rules into a seccomp program.
//!
//! `seccompiler` does not fit: it kills on a foreign entry point, has one answer for all rules,
//! and cannot refuse the calls that are newer than its table.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W,
    SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, c_long, sock_filter,
};

use crate::sandbox::linux::sys::checked;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Calls from `setxattrat` on are newer than the rules. The x32 calls are up there too.
const FIRST_UNKNOWN_CALL: u32 = 463;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ENTRY_POINT: u32 = 4;
const ARGUMENTS: u32 = 16;

/// When a call is refused. Arguments are numbered from 0, and only their low halves are read.
#[derive(Clone, Copy)]
pub enum When<'a> {
    Always,
    /// Unless the sixth argument is this password.
    Lacking(u64),
    /// If the argument, under the mask, is one of the values.
    Is(u32, u32, &'a [u32]),
    /// Unless the argument, under the mask, is one of the values.
    IsNot(u32, u32, &'a [u32]),
}

pub struct BpfProgram(Vec<sock_filter>);

fn instruction(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: jf as u8,
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn skip(value: u32, if_equal: usize, otherwise: usize) -> sock_filter {
    instruction(BPF_JMP | BPF_JEQ, value, if_equal, otherwise)
}

fn fail(errno: i32) -> sock_filter {
    instruction(BPF_RET, SECCOMP_RET_ERRNO | errno as u32, 0, 0)
}

impl BpfProgram {
    /// A program that refuses other architectures' calls and unknown ones, and allows the rest.
    pub fn new() -> BpfProgram {
        BpfProgram(vec![
            load(ENTRY_POINT),
            skip(ARCHITECTURE, 1, 0),
            fail(libc::ENOSYS),
            load(NUMBER),
            instruction(BPF_JMP | BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1),
            fail(libc::ENOSYS),
            instruction(BPF_RET, SECCOMP_RET_ALLOW, 0, 0),
        ])
    }

    /// Makes `calls` fail with `errno`, or do nothing and succeed if that is 0.
    pub fn refuse(&mut self, calls: &[c_long], when: When, errno: i32) {
        let mut test = condition(when);
        test.extend([fail(errno), load(NUMBER)]);
        let allow = self.0.pop();
        for (index, call) in calls.iter().enumerate() {
            let left = calls.len() - 1 - index;
            let past_rule = if left == 0 { test.len() } else { 0 };
            self.0.push(skip(*call as u32, left, past_rule));
        }
        self.0.extend(test.into_iter().chain(allow));
    }

    /// Installs the program with each constant passed through `patch`. Allocates nothing.
    pub fn install(&mut self, patch: impl Fn(u32) -> u32) -> io::Result<()> {
        for instruction in &mut self.0 {
            instruction.k = patch(instruction.k);
        }
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_mut_ptr(),
        };
        // Older kernels would otherwise slow every run with a speculation barrier.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: `program` describes the vector, which outlives the call.
        checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) })
            .map(drop)
    }
}

/// Instructions that run on into the refusal if it applies, and skip it if not.
fn condition(when: When) -> Vec<sock_filter> {
    let (argument, mask, values, refuse_match) = match when {
        When::Always => return Vec::new(),
        When::Lacking(password) => {
            return vec![
                load(ARGUMENTS + 5 * 8),
                skip(password as u32, 0, 2),
                load(ARGUMENTS + 5 * 8 + 4),
                skip((password >> 32) as u32, 1, 0),
            ];
        }
        When::Is(argument, mask, values) => (argument, mask, values, true),
        When::IsNot(argument, mask, values) => (argument, mask, values, false),
    };
    let mut code = vec![
        load(ARGUMENTS + argument * 8),
        instruction(BPF_ALU | BPF_AND, mask, 0, 0),
    ];
    for (index, value) in values.iter().enumerate() {
        let left = values.len() - 1 - index;
        code.push(if refuse_match {
            skip(*value, left, usize::from(left == 0))
        } else {
            skip(*value, left + 1, 0)
        });
    }
    code
}
