//! How tests' points add up.

use super::Points;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Unique in the problem; empty for the root.
    pub name: String,
    /// In test order.
    pub members: Vec<Member>,
    /// `None` where there is no bound.
    pub max_points: Option<Points>,
    pub aggregation: Aggregation,
    /// It scores nothing unless all tests of these groups pass.
    pub depends_on: Vec<String>,
    /// Members after the first that fails are skipped.
    pub stops_at_failure: bool,
    /// It is run and shown, but its parent's score and grade leave it out.
    pub uncounted: bool,
    pub grading: Grading,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into the problem's tests.
    Test(usize),
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// `max_points` times the lowest fraction that any member earned.
    AllOrNothing,
}

/// How a group's grade follows from its members'. Only expectations and `stops_at_failure` read grades.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grading {
    pub pick: GradePick,
    pub accept_if_any_accepted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GradePick {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

impl Group {
    /// The indices of its tests, at any depth, in order.
    pub fn tests(&self) -> Vec<usize> {
        let of = |member: &Member| match member {
            Member::Test(index) => vec![*index],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(of).collect()
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Test(_) => None,
        })
    }

    /// This group or one inside it.
    pub fn find(&self, name: &str) -> Option<&Group> {
        if self.name == name {
            return Some(self);
        }
        self.subgroups().find_map(|group| group.find(name))
    }
}
