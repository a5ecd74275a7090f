//! A recording that has no positions.

/// The distance between a subject and its target over time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DistanceSeries {
    /// Seconds, strictly increasing; never empty.
    pub times: Vec<f64>,
    /// Meters, one for each time.
    pub distances: Vec<f64>,
    /// The subject's marking, such as `F1-W1[c]`, if the source gives it.
    pub marking: Option<String>,
    /// `key: value` notes about the run, in the order of the source.
    pub metadata: Vec<(String, String)>,
}
