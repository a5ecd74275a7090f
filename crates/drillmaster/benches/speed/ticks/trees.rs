//! The trees, each written once and expanded both to data and to plain Rust.

use super::world::{Action, Inputs, Measure, Test};

pub(crate) enum Shape {
    Sequence(Vec<Shape>),
    Selector(Vec<Shape>),
    Test(Test),
    Act(Action, f64),
}

impl Shape {
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Sequence(children) | Self::Selector(children) => {
                1 + children.iter().map(Self::size).sum::<usize>()
            }
            Self::Test(_) | Self::Act(..) => 1,
        }
    }
}

/// Actions never fail and come last in their sequences, so a tree comes down to choosing one.
pub(crate) trait Tree {
    fn shape() -> Shape;

    /// The `if` statements that a programmer would write.
    fn choose(inputs: &Inputs) -> (Action, f64);
}

macro_rules! test {
    ($measure:ident < $bound:literal) => {
        Test::Below(Measure::$measure, f64::from($bound))
    };
    ($measure:ident > $bound:literal) => {
        Test::Above(Measure::$measure, f64::from($bound))
    };
    ($test:ident ? $bound:literal) => {
        Test::$test(f64::from($bound))
    };
}

macro_rules! shape {
    ((sequence $($child:tt)+)) => { Shape::Sequence(vec![$(shape!($child)),+]) };
    ((selector $($child:tt)+)) => { Shape::Selector(vec![$(shape!($child)),+]) };
    (($action:ident $pace:literal)) => { Shape::Act(Action::$action, f64::from($pace)) };
    (($($test:tt)+)) => { Shape::Test(test!($($test)+)) };
}

/// Whether a node succeeds. An action notes itself in `$chosen`.
macro_rules! holds {
    ($inputs:ident $chosen:ident (sequence $($child:tt)+)) => { $(holds!($inputs $chosen $child))&&+ };
    ($inputs:ident $chosen:ident (selector $($child:tt)+)) => { $(holds!($inputs $chosen $child))||+ };
    ($inputs:ident $chosen:ident ($action:ident $pace:literal)) => {{
        $chosen = Some((Action::$action, f64::from($pace)));
        true
    }};
    ($inputs:ident $chosen:ident ($($test:tt)+)) => { test!($($test)+).holds($inputs) };
}

macro_rules! tree {
    ($(#[$doc:meta])* $name:ident $root:tt) => {
        $(#[$doc])*
        pub(crate) struct $name;

        impl Tree for $name {
            fn shape() -> Shape {
                shape!($root)
            }

            #[inline(always)]
            #[allow(unused_assignments, reason = "the root ends in an action")]
            fn choose(inputs: &Inputs) -> (Action, f64) {
                let mut chosen = None;
                let succeeded = holds!(inputs chosen $root);
                chosen.filter(|_| succeeded).expect("the root ends in an action")
            }
        }
    };
}

tree! {
    /// The thesis's follower.
    Follower
    (selector
        (sequence (selector (IsApproaching ? 20) (IsWithin ? 30)) (Turn 0))
        (Toward 2))
}

tree! {
    /// Four modes with five rules each, and three rules for the rest. The thresholds are arbitrary.
    Large
    (selector
        (sequence (Distance < 15) (selector
            (sequence (Angle < 75) (Distance > 62) (Turn 0))
            (sequence (selector (TargetSpeed < 2) (TargetSpeed < 7)) (TargetSpeed < 8) (Toward 4))
            (sequence (Distance > 8) (Distance < 88) (Toward 7))
            (sequence (Angle > 17) (Angle > 136) (Away 6))
            (Away 4)))
        (sequence (Angle < 40) (selector
            (sequence (TargetSpeed > 1) (TargetSpeed < 3) (Toward 2))
            (sequence (selector (Speed > 9) (Angle > 82)) (TargetSpeed > 1) (Turn 0))
            (sequence (Angle > 116) (Angle > 150) (Toward 2))
            (sequence (TargetSpeed < 3) (TargetSpeed > 8) (Toward 8))
            (Toward 5)))
        (sequence (TargetSpeed > 7) (selector
            (sequence (TargetSpeed < 3) (Angle < 61) (Away 7))
            (sequence (selector (Speed > 8) (Speed < 7)) (Angle < 119) (Toward 8))
            (sequence (Speed < 9) (TargetSpeed > 6) (Turn 0))
            (sequence (Speed < 9) (Speed > 1) (Away 3))
            (Away 2)))
        (sequence (Distance > 50) (selector
            (sequence (Speed < 2) (Distance < 62) (Toward 5))
            (sequence (selector (Angle > 38) (Angle > 84)) (Distance < 25) (Toward 3))
            (sequence (Speed > 8) (Speed > 8) (Toward 1))
            (sequence (Speed > 6) (TargetSpeed < 5) (Toward 5))
            (Away 7)))
        (sequence (selector (Distance < 7) (TargetSpeed < 1)) (Angle > 139) (Turn 0))
        (sequence (Angle > 67) (Distance > 91) (Toward 7))
        (Toward 5))
}
