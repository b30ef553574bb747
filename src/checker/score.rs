//! A jury program's score as a verdict and an award.

use crate::model::{Award, Points, Scale, Verdict};

/// A score this close to a test's points, relative to them, is all of them: 100/9 has no exact decimal.
const NEARLY_ALL: f64 = 1e-6;

/// A score as a jury program gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    /// In the unit of the test's scale.
    Points(Points),
    /// Of the test's points.
    Fraction(Points),
    /// testlib's `_pc(n)`, whose unit depends on the problem's format.
    Partial(Points),
}

/// What an accepted output gets on a test that is worth `worth`. An error says what the jury program did wrong.
pub fn settle(
    score: Option<Score>,
    scale: Scale,
    worth: Points,
) -> Result<(Verdict, Option<Award>), String> {
    let accepted = Ok((Verdict::Accepted, None));
    match (scale, score) {
        (Scale::Unbounded | Scale::Optional, Some(Score::Points(points))) => {
            Ok((Verdict::Accepted, Some(Award::Points(points))))
        }
        (Scale::Unbounded, _) => Err("gave no score in points, which this test needs".into()),
        (Scale::Ignored, _) | (_, None) => accepted,
        (Scale::Forbidden, Some(_)) => Err("gave a score, but this test is pass or fail".into()),
        (Scale::Portion, Some(Score::Points(given) | Score::Fraction(given)))
            if given == Points::ZERO =>
        {
            match worth == Points::ZERO {
                true => accepted,
                false => Ok((Verdict::Partial, Some(Award::Fraction(Points::ZERO)))),
            }
        }
        (Scale::PolygonPoints | Scale::PolygonPercent, Some(Score::Partial(given))) => {
            share(given, Points::whole(200))
        }
        (_, Some(Score::Partial(percent))) => share(percent, Points::whole(100)),
        (_, Some(Score::Fraction(fraction))) => share(fraction, Points::ONE),
        (Scale::PolygonPercent, Some(Score::Points(percent))) => share(percent, Points::whole(100)),
        (Scale::Bounded | Scale::Portion | Scale::PolygonPoints, Some(Score::Points(points))) => {
            match worth == Points::ZERO {
                true if points > Points::ZERO => accepted,
                _ => share(points, worth),
            }
        }
    }
}

fn share(given: Points, most: Points) -> Result<(Verdict, Option<Award>), String> {
    let fraction = given.share_of(most);
    if given == Points::ZERO {
        Ok((Verdict::WrongAnswer, None))
    } else if (fraction.to_f64() - 1.0).abs() <= NEARLY_ALL {
        Ok((Verdict::Accepted, None))
    } else if given < Points::ZERO || given > most {
        let given = given.to_f64();
        Err(format!("awarded {given}, but the range is 0 to {most}"))
    } else {
        Ok((Verdict::Partial, Some(Award::Fraction(fraction))))
    }
}
