//! Keeps the slot's own size out of a run's.
//!
//! The kernel starts a new program's peak memory at that of the address space that it was
//! executed from. Most of the slot's is code that it ran once, which can simply be let go.

use std::fs::File;
use std::io::Write;
use std::ops::Range;

use super::procfs;
use crate::sandbox::linux::sys;

/// How much the slot may grow beyond what one run makes it need, so that a series of like runs never pays for letting go.
const SLACK_BYTES: u64 = 256 << 10;
const MOST_TOLERATED_BYTES: u64 = 6 << 20;

const PIECE_BYTES: usize = 16 << 10;

pub struct Footprint {
    /// Read-only mappings with no page that differs from its file.
    clean: Vec<Range<usize>>,
    clear_refs: Option<File>,
    tolerated_bytes: u64,
    has_just_shrunk: bool,
}

impl Footprint {
    /// Must be called while the slot may still open its own files in `/proc`.
    pub fn new() -> Footprint {
        let clean = clean_ranges(&procfs::read("/proc/self/smaps").unwrap_or_default());
        clean.iter().for_each(cut_up);
        Footprint {
            clean,
            tolerated_bytes: 0,
            has_just_shrunk: false,
            clear_refs: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        }
    }

    pub fn shrink_if_large(&mut self) {
        const RESET_PEAK: &[u8] = b"5";
        let Some(clear_refs) = &mut self.clear_refs else {
            return;
        };
        let peak = sys::own_peak_memory();
        if self.has_just_shrunk {
            self.tolerated_bytes = MOST_TOLERATED_BYTES.min(peak + SLACK_BYTES);
        }
        self.has_just_shrunk = peak > self.tolerated_bytes;
        if self.has_just_shrunk {
            for range in &self.clean {
                // SAFETY: these pages cannot be written, so they come back from their file unchanged.
                unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
            }
            // If this fails, a small run is reported as larger than it was, but never as too large.
            let _ = clear_refs.write(RESET_PEAK);
        }
    }
}

/// One fault can bring in 2 MiB of a file, but never more than its mapping. A harmless flag on
/// every other piece makes each piece a mapping of its own.
fn cut_up(range: &Range<usize>) {
    let piece = PIECE_BYTES.max(rustix::param::page_size());
    for start in range.clone().step_by(2 * piece) {
        let length = piece.min(range.end - start);
        // SAFETY: this advice only leaves pages out of core dumps.
        unsafe { libc::madvise(start as *mut _, length, libc::MADV_DONTDUMP) };
    }
}

fn clean_ranges(smaps: &str) -> Vec<Range<usize>> {
    let mut clean = Vec::new();
    let mut candidate = None;
    for line in smaps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Anonymous:", "0", _] => clean.extend(candidate.take()),
            ["Anonymous:", ..] => candidate = None,
            [span, "r--p" | "r-xp", _, _, _, path, ..] if path.starts_with('/') => {
                let range = procfs::address_range(span);
                candidate = range.map(|range| range.start as usize..range.end as usize);
            }
            _ => {}
        }
    }
    clean
}

#[cfg(test)]
mod tests {
    #[test]
    fn relocated_and_writable_pages_are_kept() {
        let smaps = "1000-2000 r-xp 0 fe:00 9 /bin/judge\nAnonymous: 0 kB\n\
                     2000-3000 r--p 0 fe:00 9 /bin/judge\nAnonymous: 4 kB\n\
                     3000-4000 rw-p 0 fe:00 9 /bin/judge\nAnonymous: 0 kB\n\
                     4000-5000 r-xp 0 00:00 0 [vdso]\nAnonymous: 0 kB\n\
                     5000-6000 r--p 0 fe:00 7 /lib/libc.so\nAnonymous: 0 kB\n";
        assert_eq!(super::clean_ranges(smaps), [0x1000..0x2000, 0x5000..0x6000]);
    }
}
