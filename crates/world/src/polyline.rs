//! A route in meters, and places along it.

use crate::Vec2;

/// Meters over which a slope is measured at the least, since heights are seldom better than 1 m.
const SLOPE_SPAN: f64 = 20.0;
/// Meters along the line, beyond an entity's stride, within which its next place is looked for.
const SEARCHED: f64 = 15.0;
/// Meters by which another part of the line must be nearer to draw an entity away from its own.
const LOYALTY: f64 = 25.0;

/// Points in order, with the meters to each. A *place* is a number of meters from the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline {
    points: Vec<Vec2>,
    places: Vec<f64>,
    heights: Vec<f64>,
}

impl Polyline {
    /// `heights` is empty, or has meters up for each point, with NaN where that is not known.
    ///
    /// # Panics
    /// Without points.
    pub fn new(points: Vec<Vec2>, heights: &[f64]) -> Self {
        let mut places = vec![0.0; points.len()];
        for (index, leg) in points.windows(2).enumerate() {
            places[index + 1] = places[index] + leg[0].distance(leg[1]);
        }
        assert!(!points.is_empty(), "a line has a point");
        let known = places.iter().zip(heights).filter(|it| it.1.is_finite());
        let (at, known): (Vec<f64>, Vec<f64>) = known.unzip();
        let filled = places.iter().map(|&place| interpolate(&at, &known, place));
        let heights = if known.is_empty() { Vec::new() } else { filled.collect() };
        Self { points, places, heights }
    }

    /// Its waypoints.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The place of each waypoint.
    pub fn places(&self) -> &[f64] {
        &self.places
    }

    /// Meters up at each waypoint, or nothing.
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    /// Meters from the first point to the last.
    pub fn length(&self) -> f64 {
        self.places[self.places.len() - 1]
    }

    /// The indices of the two ends of the leg that leaves a place, or else of the last.
    fn leg(&self, place: f64) -> (usize, usize) {
        let last = self.places.len() - 1;
        let end = self.places.partition_point(|&it| it <= place).max(1).min(last);
        (end.saturating_sub(1), end)
    }

    /// A place in waypoints: 1 at the first, 2.5 halfway from the second to the third.
    pub fn progress(&self, place: f64) -> f64 {
        let (from, to) = self.leg(place);
        let length = self.places[to] - self.places[from];
        let share = if length > 0.0 { (place - self.places[from]) / length } else { 0.0 };
        from as f64 + 1.0 + share.clamp(0.0, 1.0)
    }

    /// The place of the waypoint nearest to a number counted from 1.
    pub fn place_of_waypoint(&self, number: f64) -> f64 {
        self.places[((number.round() - 1.0) as usize).min(self.places.len() - 1)]
    }

    /// The point at a place, or at the nearer end.
    pub fn point(&self, place: f64) -> Vec2 {
        let (from, to) = self.leg(place);
        self.points[from].lerp(self.points[to], self.progress(place) - 1.0 - from as f64)
    }

    /// The unit vector of the leg that leaves a place.
    pub fn direction(&self, place: f64) -> Vec2 {
        let (from, to) = self.leg(place);
        (self.points[to] - self.points[from]).direction().unwrap_or(Vec2::NORTH)
    }

    /// The point some meters to the right of a place. At a waypoint it lies between the two legs.
    pub fn point_beside(&self, place: f64, right: f64) -> Vec2 {
        let (before, after) = (self.direction(place - 0.01), self.direction(place + 0.01));
        let ahead = (before + after).direction().unwrap_or(after);
        self.point(place) + Vec2::new(ahead.y, -ahead.x) * right
    }

    /// Meters up at a place, if it has heights.
    pub fn height(&self, place: f64) -> Option<f64> {
        (!self.heights.is_empty()).then(|| interpolate(&self.places, &self.heights, place))
    }

    /// The rise per meter of the leg that leaves a place, or of some 20 m around a shorter leg.
    pub fn slope(&self, place: f64) -> Option<f64> {
        let (from, to) = self.leg(place);
        let (from, to) = (self.places[from], self.places[to]);
        let widening = (SLOPE_SPAN - (to - from)).max(0.0) / 2.0;
        let (from, to) = ((from - widening).max(0.0), (to + widening).min(self.length()));
        let rise = self.height(to)? - self.height(from)?;
        Some(if to > from { rise / (to - from) } else { 0.0 })
    }

    /// The place nearest to a point. Where the line comes by twice, that is the first time.
    pub fn nearest(&self, point: Vec2) -> f64 {
        let whole = self.search(point, (0.0, self.length()), |_| 0.0);
        let early = self.search(point, (0.0, SEARCHED), |_| 0.0);
        if whole.1 > 2.0 * SEARCHED && early.0 < whole.0 + 3.0 { early.1 } else { whole.1 }
    }

    /// The place of one who was at `before`, and has since gone `stride` meters to a point. It
    /// keeps to its own part of a line that crosses or retraces itself.
    pub fn next_place(&self, point: Vec2, before: f64, stride: f64) -> f64 {
        let reach = SEARCHED + 2.0 * stride;
        let reluctance = |place: f64| (0.01 * (place - before)).max(0.1 * (before - place));
        let own = self.search(point, (before - reach, before + reach), reluctance);
        let whole = (own.0 > LOYALTY).then(|| self.search(point, (0.0, self.length()), |_| 0.0));
        whole.filter(|whole| whole.0 + LOYALTY < own.0).unwrap_or(own).1
    }

    /// The place of one who goes through some points, at each of them.
    pub fn places_of(&self, path: &[Vec2]) -> Vec<f64> {
        let mut places: Vec<f64> = path.first().map(|&it| self.nearest(it)).into_iter().collect();
        for (index, step) in path.windows(2).enumerate() {
            places.push(self.next_place(step[1], places[index], step[0].distance(step[1])));
        }
        places
    }

    /// The least of distance plus surcharge on the legs between two places, and where it is.
    fn search(&self, point: Vec2, span: (f64, f64), surcharge: impl Fn(f64) -> f64) -> (f64, f64) {
        let on_leg = |from: usize| {
            let to = (from + 1).min(self.points.len() - 1);
            let (start, length) = (self.points[from], self.places[to] - self.places[from]);
            let direction = (self.points[to] - start).direction().unwrap_or(Vec2::ZERO);
            let meters = (point - start).dot(direction).clamp(0.0, length);
            let place = self.places[from] + meters;
            ((start + direction * meters).distance(point) + surcharge(place), place)
        };
        let legs = (self.leg(span.0).0..=self.leg(span.1).0).map(on_leg);
        legs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, 0.0))
    }
}

/// The value at `x` on the lines between some points, and held beyond them.
fn interpolate(xs: &[f64], values: &[f64], x: f64) -> f64 {
    match xs.partition_point(|&it| it <= x) {
        0 => values[0],
        next if next == xs.len() => values[next - 1],
        next => {
            let share = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
            values[next - 1] + (values[next] - values[next - 1]) * share
        }
    }
}
