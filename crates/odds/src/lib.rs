//! The mathematics of strategy analysis, after Jadon, Singhal and Dawn. Nothing here knows files.
//!
//! A payoff `A·X` is a [`Polynomial`] over a [`Space`] of emphasis. [`highest`] and [`lowest`] find
//! its extremes, and a [`Survey`] the share of the space that is favorable and the term that
//! dominates where. [`Evidence`] turns outcomes into an [`Estimate`] of `A`, and a [`Ranking`]
//! orders the strategies.
//!
//! ```
//! use drillmaster_behavior::parse_expr;
//! use drillmaster_odds::{Polynomial, Range, Space, highest};
//!
//! let payoff = Polynomial::from_expr(&parse_expr("x * (4 - x)").unwrap(), &["x"]).unwrap();
//! let best = highest(&payoff, &Space::Ranges(vec![Range { low: 0.0, high: 3.0 }]));
//! assert!((best.payoff - 4.0).abs() < 1e-6 && (best.at[0] - 2.0).abs() < 1e-3);
//! ```

mod chance;
mod estimate;
mod extremes;
mod polynomial;
mod ranking;
mod space;
mod survey;
mod tropical;

pub use estimate::{Estimate, Evidence, Prior, Undetermined};
pub use extremes::{Extreme, highest, lowest};
pub use polynomial::{Polynomial, Term};
pub use ranking::{CLEAR, Ranking};
pub use space::{Range, Space};
pub use survey::{Dominance, Share, Survey};
pub use tropical::{bounds_at, bounds_over, dominant_term, tropical_form};

/// Whether more or less of the payoff is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// More is better.
    #[default]
    Gain,
    /// Less is better.
    Loss,
}

impl Goal {
    /// The payoff, with the sign that makes more better.
    pub fn merit(self, payoff: f64) -> f64 {
        if self == Self::Gain { payoff } else { -payoff }
    }
}
