//! The kinds of node that run other nodes.

/// Declares an enum of keywords, with `ALL`, `keyword` and `named`.
macro_rules! keywords {
    ($(#[$doc:meta])+ $name:ident { $($(#[$meaning:meta])+ $variant:ident = $keyword:literal,)+ }) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$meaning])+ $variant,)+
        }

        impl $name {
            /// Every kind.
            pub const ALL: [Self; [$($keyword),+].len()] = [$(Self::$variant),+];

            /// As written in a file.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)+
                }
            }

            /// The kind that is written so.
            pub fn named(keyword: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|kind| kind.keyword() == keyword)
            }
        }
    };
}

pub(super) use keywords;

keywords! {
    /// How a node that takes no arguments runs its children, one at a time.
    Composite {
        /// In order, until one fails. It resumes a running child.
        Sequence = "sequence",
        /// In order, until one succeeds. It resumes a running child.
        Selector = "selector",
        /// A sequence that starts at its first child on every tick.
        ReactiveSequence = "reactive_sequence",
        /// A selector that starts at its first child on every tick.
        ReactiveSelector = "reactive_selector",
        /// A sequence that keeps its place when it is halted.
        PersistentSequence = "persistent_sequence",
        /// A selector that keeps its place when it is halted.
        PersistentSelector = "persistent_selector",
        /// A sequence in an order that is drawn.
        RandomSequence = "random_sequence",
        /// A selector in an order that is drawn.
        RandomSelector = "random_selector",
        /// Only one child, which is drawn.
        Random = "random",
    }
}

impl Composite {
    /// Whether a child's success, rather than its failure, leads on to another child.
    pub fn is_sequence(self) -> bool {
        use Composite::*;
        matches!(self, Sequence | ReactiveSequence | PersistentSequence | RandomSequence)
    }
}

keywords! {
    /// A node with arguments and children. Except in `Parallel` and `Reasoner`, the children form
    /// a sequence.
    Control {
        /// Runs its children side by side.
        Parallel = "parallel",
        /// Runs while a condition holds.
        Guard = "guard",
        /// Swaps success and failure.
        Invert = "invert",
        /// Runs again after success.
        Repeat = "repeat",
        /// Runs again after failure.
        Retry = "retry",
        /// Fails when its time is up.
        Timeout = "timeout",
        /// Fails for a while after it has run.
        Cooldown = "cooldown",
        /// Keeps the nodes above from changing their minds while it runs.
        Uninterruptible = "uninterruptible",
        /// Chooses among options by their scores.
        Reasoner = "reasoner",
        /// A child of a reasoner.
        Option = "option",
        /// Stands for what is not written yet.
        Placeholder = "placeholder",
    }
}

impl Control {
    /// The names of its arguments, in the order in which they go by position.
    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Parallel => &["successes"],
            Self::Guard => &["condition"],
            Self::Invert | Self::Uninterruptible => &[],
            Self::Repeat | Self::Retry => &["times"],
            Self::Timeout | Self::Cooldown => &["duration"],
            Self::Reasoner => &["pick", "inertia", "every"],
            Self::Option => &["score", "when", "each", "among", "up_to"],
            Self::Placeholder => &["text", "returns"],
        }
    }
}

/// Every word that can stand before the `{` of a node.
pub(crate) fn block_keywords() -> impl Iterator<Item = &'static str> {
    let composites = Composite::ALL.into_iter().map(Composite::keyword);
    composites.chain(Control::ALL.map(Control::keyword)).chain(["network"])
}
