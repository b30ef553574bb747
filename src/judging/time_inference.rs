//! The time limit of a package that states none, from the times of its own solutions.

use std::sync::Arc;
use std::time::Duration;

use super::{Engine, Error, Prepared};
use crate::model::{Finding, Judgement, Severity, TimeInference, Verdict};
use crate::text::units;

impl Engine {
    /// Then narrows those problems, which came with all their tests, to the selection.
    pub(super) fn infer_time_limits(&self, all: &mut [Prepared]) -> Result<(), Error> {
        let mut entries = Vec::new();
        for prepared in all
            .iter()
            .filter(|prepared| prepared.problem.time_inference.is_some())
        {
            for solution in prepared
                .problem
                .solutions
                .iter()
                .filter(|s| s.sets_time_limit)
            {
                entries.push(self.own_entry(prepared, solution)?);
            }
        }
        let mut measured = self.judge_as("timing", &entries, false)?;
        if self.is_interrupted() {
            return Err(Error::Interrupted);
        }
        for prepared in all {
            if let Some(inference) = prepared.problem.time_inference {
                let is_own =
                    |judgement: &mut Judgement| Arc::ptr_eq(&judgement.problem, &prepared.problem);
                let own: Vec<Judgement> = measured.extract_if(.., is_own).collect();
                prepared.settle_time_limit(inference, &own);
                prepared.narrow(&self.options.selection.of(&prepared.problem));
                if !self.options.selection.is_filtered() && !self.options.fail_fast {
                    prepared.measured = own
                        .into_iter()
                        .filter_map(|j| prepared.carry_over(j))
                        .collect();
                }
            }
        }
        Ok(())
    }
}

impl Prepared {
    fn settle_time_limit(&mut self, inference: TimeInference, measured: &[Judgement]) {
        let provisional = self.rules.limits.time;
        let slowest = measured.iter().filter_map(|judgement| {
            let results = judgement.tests.iter().map(|record| &record.result);
            let timed = results.filter(|r| !r.passes.is_empty() && r.verdict != Verdict::TimeLimit);
            let time = timed.map(|result| result.usage().cpu()).max()?;
            // Without its language's time factor.
            Some((
                time.mul_f64(provisional.div_duration_f64(judgement.limits.time)),
                &judgement.solution,
            ))
        });
        let (severity, message) = match slowest.max() {
            Some((time, solution)) => {
                self.rules.limits.time = inferred_limit(inference, time);
                let limit = units::time(self.rules.limits.time);
                let factor = inference.multiplier;
                let reason = format!("{factor} × the slowest test of {solution}, rounded up");
                (
                    Severity::Note,
                    format!("the time limit is {limit}: {reason}"),
                )
            }
            None => {
                let limit = units::time(provisional);
                let advice = "--time-limit sets another";
                (
                    Severity::Warning,
                    format!(
                        "no solution shows what the time limit should be, so it is {limit}; {advice}"
                    ),
                )
            }
        };
        self.findings
            .push(Finding::new(&self.problem, severity, message));
        Arc::make_mut(&mut self.problem).rules.limits = self.rules.limits;
    }

    /// The judgement under the settled limit, if that can't change it.
    fn carry_over(&self, mut judgement: Judgement) -> Option<Judgement> {
        let factor = judgement
            .limits
            .time
            .div_duration_f64(judgement.problem.rules.limits.time);
        judgement.limits.time = self.rules.limits.time.mul_f64(factor);
        judgement.problem = self.problem.clone();
        let usage = judgement.usage();
        let fits = usage.cpu() < judgement.limits.time
            && Duration::from_micros(usage.wall_us) < judgement.limits.wall()
            && judgement
                .failures()
                .all(|record| record.result.verdict != Verdict::TimeLimit);
        fits.then_some(judgement)
    }
}

fn inferred_limit(inference: TimeInference, slowest: Duration) -> Duration {
    let steps = slowest.div_duration_f64(inference.resolution) * inference.multiplier;
    inference
        .resolution
        .saturating_mul((steps.ceil() as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_rounded_up_to_a_whole_step() {
        let inference = TimeInference {
            multiplier: 5.0,
            resolution: Duration::from_secs(1),
        };
        let limits = [0, 200, 201].map(|ms| inferred_limit(inference, Duration::from_millis(ms)));
        assert_eq!(limits.map(|limit| limit.as_secs()), [1, 1, 2]);
    }
}
