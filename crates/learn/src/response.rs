//! Finding a body from how it answered commands that are known.

use drillmaster_world::{Body, Command, Dynamics, EntityState, Orders, Setting};

use crate::numeric::{least, minimize, to_digits};

/// The settings that are searched for, each with a value at which it has a clear effect.
const SEARCHED: [(Setting, f64); 5] = [
    (Setting::MaxSpeed, 3.0),
    (Setting::Acceleration, 2.0),
    (Setting::Braking, 2.0),
    (Setting::TurnRate, 120.0),
    (Setting::Lag, 0.5),
];
/// Ticks of the longest delay that is looked for.
const LONGEST_DELAY: u32 = 5;
/// Into how many parts a simulator may cut a tick.
const PARTS: [f64; 4] = [1.0, 2.0, 4.0, 10.0];
/// Bodies that one descent tries.
const TRIES: usize = 200;

/// One run of a body.
#[derive(Clone, Debug)]
pub struct Response {
    /// By tick, the command that was given, if any.
    pub commands: Vec<Option<Command>>,
    /// By tick, the state before that command.
    pub states: Vec<EntityState>,
}

/// Meters by which a body misses these runs on average, when it is given their commands.
pub fn miss(body: &Body, responses: &[Response]) -> f64 {
    let (dynamics, mut sum, mut count) = (Dynamics::new(body, body.tick), 0.0, 0.0_f64);
    for Response { commands, states } in responses {
        let (mut state, mut orders) = (states[0], Orders::coasting(&states[0]));
        for (command, next) in commands.iter().zip(&states[1..]) {
            command.inspect(|&command| orders.issue(command, &dynamics));
            state = dynamics.advance(&state, orders.next_command());
            (sum, count) = (sum + state.position.distance(next.position), count + 1.0);
        }
    }
    sum / count.max(1.0)
}

/// The settings under which `body` misses these runs least, and by how much it then does.
pub fn fit_response(body: &Body, responses: &[Response]) -> (Vec<(Setting, f64)>, f64) {
    let cost = |body: &Body| miss(body, responses);
    let descend = |from: Body| {
        let of = |logs: &[f64]| {
            let value = |(&(setting, _), &log): (&(Setting, f64), &f64)| {
                (setting, libm::exp(log).clamp(0.001, setting.range().1))
            };
            from.with(&SEARCHED.iter().zip(logs).map(value).collect::<Vec<_>>())
        };
        let start = SEARCHED.map(|(setting, usual)| {
            libm::log(Some(from.get(setting)).filter(|it| it.is_normal()).unwrap_or(usual))
        });
        let mut tries = 0..TRIES;
        of(&minimize(&start, &[0.4; 5], |logs, _| tries.next().map(|_| cost(&of(logs)))))
    };
    let delays = (0..=LONGEST_DELAY)
        .map(|ticks| descend(Body { delay: to_digits(f64::from(ticks) * body.tick, 9), ..*body }));
    let delayed = least(delays, cost).unwrap_or(*body);
    let steps = PARTS.map(|parts| {
        descend(Body { step: if parts > 1.0 { body.tick / parts } else { 0.0 }, ..delayed })
    });
    let mut best = descend(least(steps, cost).unwrap_or(delayed));
    // A limit that makes no difference is no limit, and a number keeps only the digits that do.
    let tolerated = 1.02 * cost(&best) + 1e-3;
    for (setting, _) in SEARCHED {
        let values = [Body::default().get(setting)]
            .into_iter()
            .chain((1..=4).map(|digits| to_digits(best.get(setting), digits)));
        best = values
            .map(|value| best.with(&[(setting, value)]))
            .find(|it| cost(it) <= tolerated)
            .unwrap_or(best);
    }
    let found = SEARCHED.map(|it| it.0).into_iter().chain([Setting::Delay, Setting::Step]);
    (found.map(|setting| (setting, best.get(setting))).collect(), cost(&best))
}
