//! Transcripts of failed interactions.
//!
//! Relaying an exchange slows it, so verdicts come from runs on direct pipes. The first failures are
//! then played again through the relay, and that transcript is shown if it ends the same way.

use super::skipping::Stop;
use super::{Engine, Entry, Error};
use crate::model::{Job, Judgement, Record, Verdict};

const REPLAYS_PER_SOLUTION: usize = 3;

impl Engine {
    pub(super) fn add_transcripts(
        &self,
        entries: &[Entry],
        judgements: &mut [Judgement],
        stop: Stop,
    ) -> Result<(), Error> {
        if self.options.keep.is_some() || self.is_interrupted() {
            return Ok(());
        }
        let (mut jobs, mut failures) = (Vec::new(), Vec::new());
        for (entry, judgement) in entries.iter().zip(judgements) {
            let is_shown =
                self.options.shows_everything || entry.contestant.is_none() && !judgement.is_good();
            let interactive = entry.problem.rules.interactor.is_some();
            let Some(task) = (is_shown && interactive)
                .then(|| entry.task(Record::Transcript))
                .flatten()
            else {
                continue;
            };
            let records = judgement.tests.iter_mut().zip(&entry.problem.tests);
            let failed = records.filter(|(record, _)| record.result.evidence().is_some());
            for (rank, (record, chosen)) in failed.take(REPLAYS_PER_SOLUTION).enumerate() {
                // One timeout is enough to wait for again, and one under a trial's limit is never shown.
                if let Ok(case) = &chosen.case
                    && (rank == 0 && stop != Stop::AtTimeout
                        || record.result.verdict != Verdict::TimeLimit)
                {
                    jobs.push(Job {
                        task: task.clone(),
                        case: case.clone(),
                    });
                    failures.push(&mut record.result);
                }
            }
        }
        for (failure, replay) in failures
            .into_iter()
            .zip(self.run_all(Some("replaying"), &jobs)?)
        {
            if replay.verdict == failure.verdict
                && let Some(evidence) = replay.detail.and_then(|detail| detail.evidence)
            {
                failure.detail_mut().evidence = Some(evidence);
            }
        }
        Ok(())
    }
}
