//! Hidden patrols with random formations, speeds and routes: is each found among strangers, and
//! does the learned team keep the formation on a new route?
//!
//! `cargo bench -p drillmaster --bench patrols -- [SEEDS] [FIRST]`

use std::fmt::Write;

use drillmaster::unsupported::{
    Experiment, Options, add_noise, shuffle_names, suggest, write_recording,
};
use drillmaster::{Result, Scenario};
use drillmaster_learn::{quantile, seeded};
use drillmaster_world::{Recording, Vec2};
use rand::Rng;

const TRUTH: &str = include_str!("../../../examples/patrol/truth.drill");
const BYSTANDER: &str = include_str!("../../../examples/patrol/bystander.drill");
/// Meters on each coordinate of the recording that is learned from.
const NOISE: f64 = 0.3;
/// Right and ahead, in spacings.
const SHAPES: [(&str, [[f64; 2]; 3]); 7] = [
    ("column", [[0.0, -1.0], [0.0, -2.0], [0.0, -3.0]]),
    ("staggered", [[0.5, -1.0], [0.0, -2.0], [0.5, -3.0]]),
    ("wedge", [[0.7, -0.7], [-0.7, -0.7], [1.4, -1.4]]),
    ("diamond", [[0.7, -0.7], [-0.7, -0.7], [0.0, -1.5]]),
    ("echelon", [[-0.7, -0.7], [-1.4, -1.4], [-2.1, -2.1]]),
    ("line", [[1.0, 0.0], [-1.0, 0.0], [2.0, 0.0]]),
    ("vee", [[0.7, 0.7], [-0.7, 0.7], [1.4, 1.4]]),
];

/// A hidden patrol, whose members are `P0` to `P3`.
struct Patrol {
    description: String,
    places: [Vec2; 4],
    pace: f64,
    arguments: String,
    behavior: String,
}

impl Patrol {
    fn draw(random: &mut impl Rng) -> Self {
        let (shape, usual) = SHAPES[random.random_range(0..SHAPES.len())];
        let (spacing, pace) = (random.random_range(4.0..12.0), random.random_range(0.9..1.9));
        let is_file = shape == "column" && random.random_bool(0.5);
        let mut places = [Vec2::ZERO; 4];
        for (place, usual) in places[1..].iter_mut().zip(usual) {
            let shift =
                Vec2::new(random.random_range(-0.15..0.15), random.random_range(-0.15..0.15));
            *place = (Vec2::from(usual) + if is_file { Vec2::ZERO } else { shift }) * spacing;
        }
        let response = random.random_range(1.5..4.0);
        let drifting = |path| {
            format!("keep_place(right + drift_right, ahead + drift_ahead, {path}, {response} s)")
        };
        // Two of these are not of the form that learning writes.
        let (style, keeping) = match random.random_range(0..3) {
            _ if is_file => (
                "follow",
                format!(
                    "follow({spacing} m + drift_ahead, 0 s, {response} s, path: trail, target: member(rank - 1))"
                ),
            ),
            0 => (
                "dawdle",
                "selector { sequence { random(4) < 0.02  wait(1 s) }  keep_formation }".to_owned(),
            ),
            1 => ("heading", drifting("heading")),
            _ => ("trail", drifting("trail")),
        };
        let common = &TRUTH[..TRUTH.find("tree keep_up").expect("the demo's patrol has that tree")];
        let [march, rest, range, fight] = [90.0..150.0, 15.0..40.0, 50.0..80.0, 20.0..45.0]
            .map(|it| random.random_range::<f64, _>(it));
        Self {
            description: format!("{shape} by {style}, {spacing:.1} m, {pace:.2} m/s"),
            places,
            pace,
            arguments: format!(
                "pace = '{pace} m/s', march = '{march} s', rest = '{rest} s', range = '{range} m', fight = '{fight} s'"
            ),
            behavior: format!("{common}tree keep_up(right: m, ahead: m) {{ {keeping} }}"),
        }
    }

    /// A run of the hidden behavior, or of a learned one with its order of command.
    fn run(
        &self,
        route: &[Vec2],
        learned: Option<(&str, &[usize])>,
        strangers: bool,
        seed: u64,
    ) -> Result<Recording> {
        let list = |points: &[Vec2]| {
            format!("{:?}", points.iter().map(|it| [it.x, it.y]).collect::<Vec<_>>())
        };
        let length: f64 = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let leg = (route[4] - route[3]).direction().expect("legs have a length");
        let enemy = route[3].lerp(route[4], 0.5) + Vec2::new(leg.y, -leg.x) * 35.0;
        let mut text = format!(
            "scenario = 1\nduration = '{:.0} s'\nrecord = '1 s'\nperception = 'ground truth'\n\
             side = {{ blue = {{}}, red = {{}} }}\nroute.way.points = {}\nformation.own.places = {}\n\
             unit.patrol = {{ side = 'blue', route = 'way', formation = 'own', spacing = '1 m' }}\n\
             area.grounds = {{ center = [{}, {}], radius = '300 m' }}\ntype.soldier.weapon = false\n\
             [[entity]]\nname = 'enemy'\nside = 'red'\nposition = [{}, {}]\n",
            1.3 * length / self.pace + 40.0,
            list(route),
            list(&self.places[1..]),
            route[3].x,
            route[3].y,
            enemy.x,
            enemy.y
        );
        for &member in learned.map_or(&[0, 1, 2, 3][..], |it| it.1) {
            let Vec2 { x, y } = self.places[member];
            let hidden =
                format!("arguments = {{ right = '{x} m', ahead = '{y} m', {} }}", self.arguments);
            let arguments = if learned.is_some() { "" } else { &hidden };
            _ = writeln!(text, "[[entity]]\nname = 'P{member}'\ntype = 'soldier'\nunit = 'patrol'");
            _ = writeln!(text, "position = [{x}, {y}]\nbehavior = 'patrol'\n{arguments}");
        }
        if strangers {
            text +=
                "[[entity]]\nname = 'S'\ncount = 19\nposition = 'grounds'\nbehavior = 'bystander'";
        }
        let files =
            [("patrol", learned.map_or(&*self.behavior, |it| it.0)), ("bystander", BYSTANDER)];
        Ok(drillmaster::unsupported::record(&Scenario::parse("a patrol", &text, &files)?, seed))
    }
}

/// Six legs that set out to the north.
fn draw_route(random: &mut impl Rng) -> Vec<Vec2> {
    let (mut points, mut heading) = (vec![Vec2::ZERO], 0.0);
    for leg in 0..6 {
        points.push(points[leg] + Vec2::from_heading(heading) * random.random_range(70.0..130.0));
        heading += random.random_range(-75.0..75.0);
    }
    points
}

/// The root mean square of the meters by which the followers' offsets from the leader differ
/// between two runs, at the same times.
fn formation_error(one: &Recording, other: &Recording) -> f64 {
    let offsets = |run: &Recording| -> Vec<Vec2> {
        let track =
            |member: usize| &run.track(&format!("P{member}")).expect("it was run").positions;
        (1..4)
            .flat_map(|member| {
                track(member).iter().zip(track(0)).map(|(own, leader)| *own - *leader)
            })
            .collect()
    };
    let (one, other) = (offsets(one), offsets(other));
    (one.iter().zip(other).map(|(a, b)| (*a - b).length_squared()).sum::<f64>() / one.len() as f64)
        .sqrt()
}

struct Outcome {
    are_roles_right: bool,
    /// None if the patrol was not found.
    learned: Option<f64>,
    hidden: f64,
}

fn trial(seed: u64, folder: &std::path::Path) -> Result<Outcome> {
    let random = &mut seeded(seed, 9);
    let (patrol, shown, new) = (Patrol::draw(random), draw_route(random), draw_route(random));
    let mut capture = patrol.run(&shown, None, true, seed)?;
    add_noise(&mut capture, NOISE, seed);
    let names = shuffle_names(&mut capture, seed);
    let member = |name: &str| (0..4).find(|it| names[&format!("P{it}")] == name);
    let reference = patrol.run(&new, None, false, seed + 1_000_000)?;
    let hidden = formation_error(&reference, &patrol.run(&new, None, false, seed + 2_000_000)?);
    let mut outcome = Outcome { are_roles_right: false, learned: None, hidden };

    let files = [folder.join("capture.csv")];
    write_recording(&files[0], &capture)?;
    let experiment = Experiment::of_recordings(&files, &Options::default());
    if let Some(experiment) = experiment.ok().filter(Experiment::has_teams) {
        let result = experiment.learn_team(&())?;
        let order: Vec<usize> = result.summary().team.iter().filter_map(|it| member(it)).collect();
        if order.len() == 4 && result.summary().team.len() == 4 {
            let run = patrol.run(&new, Some((result.best().text(), &order)), false, seed)?;
            outcome.learned = Some(formation_error(&reference, &run));
            let found = serde_json::json!(suggest(&capture, &files, &Default::default()));
            let is_in_place = |place: &serde_json::Value| {
                let meters = |key: &str| place[key].as_f64().unwrap_or(f64::NAN);
                let miss = |it: &usize| {
                    patrol.places[*it].distance(Vec2::new(meters("right"), meters("ahead")))
                };
                (0..4).min_by(|a, b| miss(a).total_cmp(&miss(b)))
                    == place["name"].as_str().and_then(member)
            };
            let places = found[0]["places"].as_array();
            outcome.are_roles_right =
                order[0] == 0 && places.is_some_and(|it| it.iter().all(is_in_place));
        }
    }
    let roles = if outcome.are_roles_right { "right" } else { "WRONG" };
    let learned = outcome
        .learned
        .map_or("not found".to_owned(), |it| format!("{it:.2} m, {:.2} times", it / hidden));
    println!(
        "{seed}: {}: roles {roles}; hidden {hidden:.2} m; learned {learned}",
        patrol.description
    );
    Ok(outcome)
}

fn main() -> Result<()> {
    let mut numbers = std::env::args().filter_map(|it| it.parse::<u64>().ok());
    let (count, first) = (numbers.next().unwrap_or(100), numbers.next().unwrap_or(1));
    let folder = tempfile::tempdir().map_err(drillmaster::Error::failure)?;
    let outcomes: Vec<Outcome> =
        (first..first + count).map(|seed| trial(seed, folder.path())).collect::<Result<_>>()?;
    let ratios = || {
        outcomes.iter().map(|it| it.learned.map_or(f64::INFINITY, |learned| learned / it.hidden))
    };
    let both = || outcomes.iter().filter_map(|it| Some((it.learned?, it.hidden)));
    let (learned, hidden) = both().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let found = both().count();
    println!("found and learned with no labels: {found} of {count}");
    println!("roles right: {}", outcomes.iter().filter(|it| it.are_roles_right).count());
    println!(
        "mean formation error of those: learned {:.2} m, hidden {:.2} m, ratio {:.2}",
        learned / found as f64,
        hidden / found as f64,
        learned / hidden
    );
    println!("median ratio: {:.2}", quantile(ratios(), 0.5).unwrap_or(f64::NAN));
    println!("within 1.5 times: {}", ratios().filter(|&it| it <= 1.5).count());
    Ok(())
}
