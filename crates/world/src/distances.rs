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

impl DistanceSeries {
    /// The distance at `time`: on the line between samples, and held beyond the ends.
    pub fn at(&self, time: f64) -> f64 {
        let after = self.times.partition_point(|&sample| sample < time).min(self.times.len() - 1);
        let before = after.saturating_sub(1);
        if before == after || time >= self.times[after] {
            return self.distances[after];
        }
        let share = (time - self.times[before]) / (self.times[after] - self.times[before]);
        self.distances[before] + (self.distances[after] - self.distances[before]) * share
    }
}
