//! Two runs with stdin and stdout crossed.
//!
//! Which one ended first is a matter of cause, not of clocks. When `first` ends, `second` is
//! told nothing until it has to wait. If it comes to its end before that, it did so on what it
//! had read alone, and so counts as the first to end, however the two were scheduled.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::api::{Conversation, Dialogue, Limits, Outcome, Request, SandboxError, Side};
use super::handle::{End, Running, memory_file};
use super::lane::Lane;
use super::wire::{Order, is_idle};

struct Party<'a> {
    run: Running<'a>,
    request: &'a Request<'a>,
    /// Carries what this party writes.
    lane: Lane,
    stderr: File,
    end: Option<End>,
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
    /// What `first` wrote after `second` had ended, up to a byte over its limit.
    unheard: File,
    unheard_bytes: u64,
    transcript: Vec<(Side, Vec<u8>)>,
    room_in_transcript: usize,
}

pub fn converse<'a>(
    [first_run, second_run]: [Running<'a>; 2],
    [first, second]: [&'a Request<'a>; 2],
    options: &'a Dialogue,
) -> Result<Conversation, SandboxError> {
    let mut talk = Talk {
        first: Party::new(first_run, first, options)?,
        second: Party::new(second_run, second, options)?,
        options,
        ended_first: Side::Second,
        asked: false,
        wrote_since_asked: false,
        unheard: memory_file(c"stdout")?,
        unheard_bytes: 0,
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
        &talk.first.lane,
    )?;
    talk.first.launch(first.limits, &talk.second.lane)?;
    while talk.first.end.is_none() || talk.second.end.is_none() {
        talk.advance()?;
    }
    while talk.pump()? {}
    Ok(talk.conclude()?)
}

impl<'a> Party<'a> {
    fn new(run: Running<'a>, request: &'a Request, options: &Dialogue) -> io::Result<Party<'a>> {
        Ok(Party {
            run,
            request,
            lane: Lane::new(options.record.is_some())?,
            stderr: memory_file(c"stderr")?,
            end: None,
        })
    }

    fn launch(&self, limits: Limits, heard: &Lane) -> io::Result<()> {
        let stdio = [
            heard.listener_stdin(),
            self.lane.speaker_stdout()?,
            self.stderr.as_fd(),
        ];
        self.run.launch(self.request, limits, stdio)
    }
}

impl Talk<'_> {
    fn advance(&mut self) -> Result<(), SandboxError> {
        let [from_first, from_second] = self.wait()?;
        self.pump()?;
        if from_second {
            self.hear_second()?;
        }
        if from_first && let Some(end) = self.first.run.next_end(self.first.request)? {
            self.first.end = Some(end);
            self.second.lane.drain()?;
        }
        let second_is_alone = self.first.end.is_some() && self.second.end.is_none();
        let undecided = self.ended_first == Side::Second && !self.asked;
        if second_is_alone && undecided && self.first.lane.is_delivered()? {
            (self.asked, self.wrote_since_asked) = (true, false);
            self.second.run.order(&Order::TellWhenWaiting)?;
        }
        Ok(())
    }

    /// Blocks until there is something to do, and says which slots have a notice.
    fn wait(&self) -> io::Result<[bool; 2]> {
        let parties = [&self.first, &self.second];
        let mut watched = Vec::from(parties.map(|party| PollFd::new(&party.run, PollFlags::IN)));
        watched.extend(parties.iter().filter_map(|party| party.lane.interest()));
        retry_on_intr(|| poll(&mut watched, None))?;
        Ok([0, 1].map(|index| !watched[index].revents().is_empty()))
    }

    fn hear_second(&mut self) -> Result<(), SandboxError> {
        let Some(end) = self.second.run.next_end(self.second.request)? else {
            self.asked = false;
            if !self.wrote_since_asked {
                self.ended_first = Side::First;
                self.first.lane.give_end_of_file();
            }
            return Ok(());
        };
        let goes_on = |code| self.options.second_goes_on.contains(&code);
        if matches!(end.report.outcome, Outcome::Exited(code) if goes_on(code)) {
            self.second.lane.give_end_of_file();
        } else if self.first.end.is_none() {
            self.first.run.order(&Order::Stop)?;
        }
        self.second.end = Some(end);
        Ok(self.first.lane.drain()?)
    }

    /// Serves both lanes once, and says whether either had anything.
    fn pump(&mut self) -> io::Result<bool> {
        let from_first = self.first.lane.step()?.to_vec();
        let from_second = self.second.lane.step()?.to_vec();
        self.record(Side::First, &from_first);
        self.record(Side::Second, &from_second);
        self.wrote_since_asked |= !from_second.is_empty();
        if self.second.end.is_some() {
            self.keep_unheard(&from_first)?;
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

    fn keep_unheard(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.wrote_too_much() {
            return Ok(());
        }
        let room = self.first.request.limits.output.saturating_add(1) - self.unheard_bytes;
        let kept = room.min(bytes.len() as u64);
        self.unheard.write_all(&bytes[..kept as usize])?;
        self.unheard_bytes += kept;
        if self.wrote_too_much() && self.first.end.is_none() {
            self.first.run.order(&Order::Stop)?;
        }
        Ok(())
    }

    fn wrote_too_much(&self) -> bool {
        self.unheard_bytes > self.first.request.limits.output
    }

    fn conclude(self) -> io::Result<Conversation> {
        let wrote_too_much = self.wrote_too_much();
        let (Some(mut first), Some(second)) = (self.first.end, self.second.end) else {
            return Err(io::Error::other("a conversation ended before its runs did"));
        };
        let report = &mut first.report;
        if wrote_too_much {
            report.outcome = Outcome::OutputLimit;
        } else if let Outcome::WallLimit { idle } = &mut report.outcome {
            // To wait for a partner that is starved is to be starved.
            *idle = is_idle(report.busy + second.report.busy, report.usage.wall);
        }
        Ok(Conversation {
            first: first.finish(self.unheard, self.first.stderr)?,
            second: second.finish(memory_file(c"stdout")?, self.second.stderr)?,
            ended_first: self.ended_first,
            transcript: self.transcript,
        })
    }
}
