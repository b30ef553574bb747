//! Whether a solution got what its authors expect.

use crate::model::{Claim, Expectation, Fulfilment, Judgement, Points, Scope, TestRecord, Verdict};

/// How much of the test set a judgement rests on. A claim that the rest could still make true is let pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    SomeTests,
    UpToFirstFailure,
    Whole,
}

/// `grade` is the root group's.
pub fn fulfilment(
    expected: &Expectation,
    judgement: &Judgement,
    grade: Verdict,
    coverage: Coverage,
) -> Fulfilment {
    let facts = Facts {
        judgement,
        grade,
        coverage,
    };
    let unmet = if judgement.tests.is_empty() || judgement.verdict == Verdict::JudgeError {
        let foreseen = |claim: &Claim| matches!(claim, Claim::Verdict(any) if any.contains(&judgement.verdict));
        (!expected.claims.iter().any(foreseen)).then(|| format!("got {}", judgement.verdict))
    } else {
        expected
            .claims
            .iter()
            .find_map(|claim| facts.against(claim))
    };
    Fulfilment {
        expected: expected.label.clone(),
        unmet,
    }
}

struct Facts<'a> {
    judgement: &'a Judgement,
    grade: Verdict,
    coverage: Coverage,
}

impl Facts<'_> {
    /// What speaks against the claim, if anything does.
    fn against(&self, claim: &Claim) -> Option<String> {
        match claim {
            Claim::Verdict(any) => {
                self.mismatch(self.judgement.verdict, any, Coverage::UpToFirstFailure)
            }
            Claim::Grade(any) => self.mismatch(self.grade, any, Coverage::Whole),
            Claim::Every(scope, any) => {
                let ran = |record: &&TestRecord| record.result.verdict != Verdict::Skipped;
                let mut records = self.records(scope).filter(ran);
                let record = records.find(|record| !any.contains(&record.result.verdict))?;
                let test = &self.judgement.test(record).name;
                Some(format!("got {} on test {test}", record.result.verdict))
            }
            _ if self.coverage != Coverage::Whole => None,
            Claim::Any(scope, any) => {
                let met = self.records(scope).any(|r| any.contains(&r.result.verdict));
                let codes: Vec<&str> = any.iter().map(|verdict| verdict.code()).collect();
                (!met).then(|| format!("got {} on no test that needs it", codes.join(" or ")))
            }
            Claim::Message(scope, text) => {
                let met = self.records(scope).any(|r| r.result.message.contains(text));
                (!met).then(|| format!("no test's message holds `{text}`"))
            }
            Claim::Points { group, least, most } => self.outside(group, *least, *most),
            Claim::PointsBelow(bound) => {
                let points = self.judgement.points;
                (points >= *bound).then(|| format!("got {points} points, not fewer than {bound}"))
            }
        }
    }

    fn mismatch(&self, got: Verdict, any: &[Verdict], needed: Coverage) -> Option<String> {
        let settled = self.coverage >= needed
            || any == [Verdict::Accepted] && self.coverage == Coverage::SomeTests;
        (settled && !any.contains(&got)).then(|| format!("got {got}"))
    }

    fn outside(&self, group: &str, least: Option<Points>, most: Option<Points>) -> Option<String> {
        let named = self
            .judgement
            .groups
            .iter()
            .find(|score| score.name == group);
        let points = named.map_or(self.judgement.points, |score| score.points);
        // Authors write 33.33 for a third of 100.
        let slack = Points::ONE.split(200);
        let low = least.is_some_and(|least| points + slack < least);
        let high = most.is_some_and(|most| points > most + slack);
        let place = named.map(|score| format!(" in group {}", score.name));
        (low || high).then(|| format!("got {points} points{}", place.unwrap_or_default()))
    }

    fn records(&self, scope: &Scope) -> impl Iterator<Item = &TestRecord> {
        self.judgement
            .tests
            .iter()
            .filter(move |record| match scope {
                Scope::All => true,
                Scope::Tests(tests) => tests.contains(&record.test),
            })
    }
}
