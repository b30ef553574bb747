//! Two runs with stdin and stdout crossed.
//!
//! Which one ended first is a matter of cause, not of clocks. When `first` ends, `second` is
//! told nothing until it has to wait. If it comes to its end before that, it did so on what it
//! had read alone, and so counts as the first to end, however the two were scheduled.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::handle::{End, News, Running, memory_file};
use super::pauses::Pauses;
use super::pipe::Pipe;
use super::wire::{Order, RunReport, is_idle};
use crate::sandbox::api::{
    Conversation, Dialogue, Limits, Outcome, RunRequest, SandboxError, Side,
};

/// The longest that the judge sleeps, so that it notices a pause of its own.
const TICK: Duration = Duration::from_millis(100);
/// If `second` reads or replies in this many ticks after `first` has failed, it has fallen behind.
const TICKS_TO_CATCH_UP: u32 = 5;

struct Party<'a> {
    run: Running<'a>,
    request: &'a RunRequest<'a>,
    /// Carries what this party writes.
    pipe: Pipe,
    stderr: File,
    end: Option<End>,
}

/// How `second` gets on with what `first` sent before it failed.
#[derive(Default)]
struct CatchUp {
    next_tick: Option<Instant>,
    /// As of the last tick: the bytes that it had yet to read, and those that it had written.
    backlog_and_replies: (u64, u64),
    busy_ticks: u32,
    /// The ticks in which it replied. Several show that `first` had not waited for replies.
    replying_ticks: u32,
}

struct Talk<'a> {
    first: Party<'a>,
    second: Party<'a>,
    options: &'a Dialogue,
    ended_first: Side,
    /// Whether the slot of `second` owes us word that its run is waiting.
    asked: bool,
    /// Whether `second` wrote since then, and so may have waited only for room in its pipe.
    wrote_since_asked: bool,
    catch_up: CatchUp,
    pauses: Pauses,
    transcript: Vec<(Side, Vec<u8>)>,
    room_in_transcript: usize,
}

pub fn converse<'a>(
    [first_run, second_run]: [Running<'a>; 2],
    [first, second]: [&'a RunRequest<'a>; 2],
    options: &'a Dialogue,
) -> Result<(Conversation, [RunReport; 2]), SandboxError> {
    let mut talk = Talk {
        first: Party::new(first_run, first, options, first.limits.output)?,
        second: Party::new(second_run, second, options, u64::MAX)?,
        options,
        ended_first: Side::Second,
        asked: false,
        wrote_since_asked: false,
        catch_up: CatchUp::default(),
        pauses: Pauses::start(),
        transcript: Vec::new(),
        room_in_transcript: options.record.unwrap_or(0),
    };
    // The time spent waiting for `first` is no fault of `second`: a deadlock must end `first`.
    let wall = second.limits.wall.saturating_add(first.limits.wall);
    talk.second.launch(
        Limits {
            wall,
            ..second.limits
        },
        &talk.first.pipe,
    )?;
    // Copying a large test to `second` was no pause.
    talk.pauses = Pauses::start();
    talk.first.launch(first.limits, &talk.second.pipe)?;
    while talk.first.end.is_none() || talk.second.end.is_none() {
        talk.advance()?;
    }
    while talk.pump()? {}
    Ok(talk.conclude()?)
}

impl<'a> Party<'a> {
    fn new(
        run: Running<'a>,
        request: &'a RunRequest,
        options: &Dialogue,
        most_bytes: u64,
    ) -> io::Result<Party<'a>> {
        Ok(Party {
            run,
            request,
            pipe: Pipe::new(options.record.is_some(), most_bytes)?,
            stderr: memory_file(c"stderr")?,
            end: None,
        })
    }

    fn launch(&self, limits: Limits, heard: &Pipe) -> io::Result<()> {
        let stdio = [
            heard.listener_stdin(),
            self.pipe.speaker_stdout()?,
            self.stderr.as_fd(),
        ];
        self.run.launch(self.request, limits, stdio, true)
    }
}

impl Talk<'_> {
    fn advance(&mut self) -> Result<(), SandboxError> {
        let [from_first, from_second] = self.wait()?;
        self.pauses.check(TICK);
        self.pump()?;
        if from_second {
            self.hear_second()?;
        }
        if from_first {
            self.hear_first()?;
        }
        let second_is_alone = self.first.end.is_some() && self.second.end.is_none();
        let undecided = self.ended_first == Side::Second && !self.asked;
        if second_is_alone && undecided && self.first.pipe.is_delivered()? {
            (self.asked, self.wrote_since_asked) = (true, false);
            self.second.run.order(&Order::TellWhenWaiting)?;
        }
        if second_is_alone {
            self.follow_catch_up()?;
        }
        Ok(())
    }

    /// Blocks until there is something to do, or for a tick, and says which slots have a notice.
    fn wait(&self) -> io::Result<[bool; 2]> {
        let parties = [&self.first, &self.second];
        let mut watched = Vec::from(parties.map(|party| PollFd::new(&party.run, PollFlags::IN)));
        watched.extend(parties.iter().filter_map(|party| party.pipe.interest()));
        let timeout = Timespec::try_from(TICK).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        Ok([0, 1].map(|index| !watched[index].revents().is_empty()))
    }

    fn hear_first(&mut self) -> Result<(), SandboxError> {
        match self.first.run.news(self.first.request)? {
            // Told of that, `second` would rule before a crash or a timeout of `first` could.
            News::Waiting | News::ClosedStdout => {}
            News::Ended(mut end) => {
                if self.said_too_much() {
                    end.report.outcome = Outcome::OutputLimit;
                }
                self.first.end = Some(end);
                self.second.pipe.drain()?;
            }
        }
        Ok(())
    }

    fn hear_second(&mut self) -> Result<(), SandboxError> {
        match self.second.run.news(self.second.request)? {
            News::Waiting => {
                self.asked = false;
                if !self.wrote_since_asked {
                    self.ended_first = Side::First;
                    self.first.pipe.give_end_of_file();
                }
            }
            News::ClosedStdout => self.second.pipe.give_end_of_file(),
            News::Ended(end) => self.end_second(end)?,
        }
        Ok(())
    }

    fn end_second(&mut self, end: End) -> io::Result<()> {
        let goes_on = |code| self.options.second_goes_on.contains(&code);
        if matches!(end.report.outcome, Outcome::Exited(code) if goes_on(code)) {
            self.second.pipe.give_end_of_file();
        } else if self.first.end.is_none() {
            self.first.run.order(&Order::Stop)?;
        }
        self.second.end = Some(end);
        self.first.pipe.drain()
    }

    /// Stops a `second` that would spend long on the backlog of a `first` that passed a limit.
    fn follow_catch_up(&mut self) -> io::Result<()> {
        let catch_up = &mut self.catch_up;
        let is_over_limit = match self.first.end.as_ref().map(|end| end.report.outcome) {
            None | Some(Outcome::Exited(0)) => return Ok(()),
            Some(Outcome::Exited(_) | Outcome::Signalled(_)) => false,
            Some(_) => true,
        };
        if catch_up.next_tick.is_some_and(|tick| Instant::now() < tick) {
            return Ok(());
        }
        let now = (self.first.pipe.backlog()?, self.second.pipe.counted);
        let before = std::mem::replace(&mut catch_up.backlog_and_replies, now);
        if catch_up.next_tick.replace(Instant::now() + TICK).is_some() {
            catch_up.busy_ticks += u32::from(now != before);
            catch_up.replying_ticks += u32::from(now.1 != before.1);
        }
        if is_over_limit && catch_up.busy_ticks >= TICKS_TO_CATCH_UP {
            self.second.run.order(&Order::Stop)?;
        }
        Ok(())
    }

    /// Serves both lanes once, and says whether either had anything.
    fn pump(&mut self) -> io::Result<bool> {
        let had_said_too_much = self.said_too_much();
        let from_first = self.first.pipe.step()?.to_vec();
        let from_second = self.second.pipe.step()?.to_vec();
        self.record(Side::First, &from_first);
        self.record(Side::Second, &from_second);
        self.wrote_since_asked |= !from_second.is_empty();
        if self.said_too_much() && !had_said_too_much && self.first.end.is_none() {
            self.first.run.order(&Order::Stop)?;
        }
        Ok(!from_first.is_empty() || !from_second.is_empty())
    }

    fn record(&mut self, side: Side, bytes: &[u8]) {
        let kept = &bytes[..bytes.len().min(self.room_in_transcript)];
        self.room_in_transcript -= kept.len();
        match self.transcript.last_mut() {
            _ if kept.is_empty() => {}
            Some((last, text)) if *last == side => text.extend_from_slice(kept),
            _ => self.transcript.push((side, kept.to_vec())),
        }
    }

    fn said_too_much(&self) -> bool {
        self.first.pipe.counted > self.first.request.limits.output
    }

    fn conclude(self) -> io::Result<(Conversation, [RunReport; 2])> {
        let (Some(mut first), Some(second)) = (self.first.end, self.second.end) else {
            return Err(io::Error::other("a conversation ended before its runs did"));
        };
        let second_fell_behind = self.catch_up.busy_ticks >= TICKS_TO_CATCH_UP
            && matches!(
                second.report.outcome,
                Outcome::Signalled(libc::SIGKILL) | Outcome::CpuLimit | Outcome::WallLimit { .. }
            );
        let report = &mut first.report;
        report.paused |= self.pauses.any();
        let output = self.first.pipe.counted.saturating_add(report.output);
        if self.first.pipe.counted > 0 && output > self.first.request.limits.output {
            report.outcome = Outcome::OutputLimit;
        } else if let Outcome::WallLimit { idle } = &mut report.outcome {
            // To wait for a busy partner is to be starved, but for work that a flood made for it.
            let flooded = second_fell_behind && self.catch_up.replying_ticks > 1;
            let needless = second.report.usage.cpu * u32::from(flooded);
            let partner = second.report.busy.saturating_sub(needless);
            *idle = is_idle(report.busy + partner, report.usage.wall);
        }
        let reports = [first.report, second.report];
        let conversation = Conversation {
            first: first.finish(memory_file(c"stdout")?, self.first.stderr)?,
            second: second.finish(memory_file(c"stdout")?, self.second.stderr)?,
            ended_first: if second_fell_behind {
                Side::First
            } else {
                self.ended_first
            },
            second_fell_behind,
            transcript: self.transcript,
        };
        Ok((conversation, reports))
    }
}
