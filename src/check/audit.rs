//! Holds a solution to one message a case, and one case a message.

use std::collections::HashMap;

use super::quoted;
use crate::model::{MessageRule, Pair, RoundTrip, RoundTripCount};

/// How messages speak of cases and messages.
#[derive(Clone, Copy)]
pub(super) struct Wording {
    chess: bool,
}

impl Wording {
    pub fn of(trip: &RoundTrip) -> Self {
        Self {
            chess: trip.rule == MessageRule::Chess960,
        }
    }

    pub fn case_noun(self) -> &'static str {
        if self.chess { "number" } else { "case" }
    }

    pub fn message_noun(self) -> &'static str {
        if self.chess { "position" } else { "message" }
    }

    pub fn case(self, case: &str) -> String {
        match self.chess {
            true => format!("x = {case}"),
            false => quoted(case),
        }
    }

    /// A position goes by its first rank.
    pub fn message(self, message: &str) -> String {
        match message.rsplit_once('\n') {
            Some((_, first_rank)) if self.chess => first_rank.to_owned(),
            _ => quoted(message),
        }
    }
}

/// The pairs seen so far, each with the place where it first was: a case of a test, or a test.
#[derive(Default)]
pub(super) struct Register {
    messages: HashMap<String, (String, usize)>,
    cases: HashMap<String, (String, usize)>,
}

/// An earlier pair that has only its case, or only its message, in common with a new one.
pub(super) struct Clash {
    pub earlier: Pair,
    pub place: usize,
}

impl Register {
    pub fn add(&mut self, pair: &Pair, place: usize) -> Option<Clash> {
        let other_message = enter(&mut self.messages, &pair.case, &pair.message, place);
        let other_case = enter(&mut self.cases, &pair.message, &pair.case, place);
        let mut earlier = pair.clone();
        let place = match (other_case, other_message) {
            (Some((case, place)), _) => {
                earlier.case = case;
                place
            }
            (None, Some((message, place))) => {
                earlier.message = message;
                place
            }
            (None, None) => return None,
        };
        Some(Clash { earlier, place })
    }
}

/// Gives what `key` stood for before, if that was something else.
fn enter(
    known: &mut HashMap<String, (String, usize)>,
    key: &str,
    value: &str,
    place: usize,
) -> Option<(String, usize)> {
    let first = known.entry(key.into());
    let first = first.or_insert_with(|| (value.into(), place));
    (first.0 != value).then(|| first.clone())
}

impl Clash {
    /// In words; `there` and `here` name the places of the earlier pair and of `pair`.
    pub fn describe(&self, pair: &Pair, wording: Wording, there: &str, here: &str) -> String {
        let (a_case, a_message) = (wording.case_noun(), wording.message_noun());
        let (case, message) = (wording.case(&pair.case), wording.message(&pair.message));
        if self.earlier.case == pair.case {
            let earlier = wording.message(&self.earlier.message);
            return format!(
                "one {a_case} has two {a_message}s: {case} is {earlier} in {there}, but {message} in {here}"
            );
        }
        let earlier = wording.case(&self.earlier.case);
        format!(
            "two {a_case}s share one {a_message}: {earlier} in {there} and {case} in {here} are both {message}"
        )
    }
}

/// One solution's pairs across all its tests, which are fed in test order.
pub struct Audit {
    one_to_one: bool,
    wording: Wording,
    register: Register,
    names: HashMap<usize, String>,
}

#[derive(Debug)]
pub struct Conflict {
    pub earlier_test: usize,
    pub message: String,
}

impl Audit {
    pub fn new(trip: &RoundTrip) -> Self {
        Self {
            one_to_one: trip.one_to_one,
            wording: Wording::of(trip),
            register: Register::default(),
            names: HashMap::new(),
        }
    }

    /// Gives this test's first conflict, if the problem is one-to-one.
    pub fn add(&mut self, test: usize, name: &str, pairs: &[Pair]) -> Option<Conflict> {
        self.names.insert(test, name.to_owned());
        let mut first = None;
        for pair in pairs {
            let clash = self.register.add(pair, test);
            first = first.or(clash.map(|clash| (clash, pair)));
        }
        let (clash, pair) = first.filter(|_| self.one_to_one)?;
        let there = format!("test {}", self.names.get(&clash.place)?);
        Some(Conflict {
            earlier_test: clash.place,
            message: clash.describe(pair, self.wording, &there, &format!("test {name}")),
        })
    }

    pub fn count(&self) -> RoundTripCount {
        RoundTripCount {
            distinct_cases: self.register.messages.len(),
            distinct_messages: self.register.cases.len(),
        }
    }
}
