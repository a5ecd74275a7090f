//! What was learned of a team, as a `.drill` file.

use drillmaster_world::{Stance, Vec2};

use super::Findings;
use super::contexts::Context;
use super::parts::{Movement, Part, Role};
use super::switching::{Clock, Ending, Estimate, Halts};
use crate::numeric::to_digits;

/// Seconds without a threat after which the next one is a new contact.
const CALM: f64 = 5.0;

const RETURN_FIRE: &str = "tree return_fire {
selector {
sequence { magazine == 0  reload }
sequence { can_fire(nearest_enemy)  fire(nearest_enemy, moving: true) }
true
}
}";

/// A number of the first tree that a scenario can set or vary.
struct Parameter {
    name: &'static str,
    unit: &'static str,
    value: Estimate,
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn block(head: &str, lines: &[String]) -> String {
    format!("{head} {{\n{}\n}}", lines.join("\n"))
}

/// One branch alone needs no selector.
fn first_of(branches: &[String]) -> String {
    if branches.len() == 1 { branches[0].clone() } else { block("selector", branches) }
}

fn sequence(nodes: &[String]) -> String {
    match nodes.join("  ") {
        line if nodes.len() == 1 => line,
        line if line.len() < 80 => format!("sequence {{ {line} }}"),
        _ => block("sequence", nodes),
    }
}

fn marching_place(role: &Role) -> Vec2 {
    match role[role.len() - 1].1.movement {
        Movement::Place(place) => place,
        _ => Vec2::ZERO,
    }
}

fn moved(role: &Role, to: impl Fn(Vec2) -> Vec2) -> Role {
    let part = |&(context, part): &(Context, Part)| match part.movement {
        Movement::Place(place) => (context, Part { movement: Movement::Place(to(place)), ..part }),
        _ => (context, part),
    };
    role.iter().map(part).collect()
}

impl Findings {
    /// All of the file but its version and body.
    pub(super) fn text(&self) -> String {
        let (roles, names) = self.named_roles();
        let switching = self.switching();
        let mut items = Vec::new();
        let spreads = self.parameters().into_iter().filter(|it| it.value.deviation > 0.0);
        let spreads: Vec<String> = spreads
            .map(|it| format!("{} = {} {}", it.name, to_digits(it.value.deviation, 2), it.unit))
            .collect();
        items.extend((!spreads.is_empty()).then(|| block("spread", &spreads)));
        let variables = self.variables();
        items.extend((!variables.is_empty()).then(|| block("shared unit", &variables)));

        let declared =
            |it: &Parameter| format!(", {}: {1} = {2} {1}", it.name, it.unit, it.value.usual);
        let parameters: String = self.parameters().iter().map(declared).collect();
        let (heads, arguments): (Vec<String>, Vec<&str>) = (self.parameters().iter())
            .filter(|it| !matches!(it.name, "pace" | "response"))
            .map(|it| (format!("{}: {}", it.name, it.unit), it.name))
            .chain(self.halts.map(|_| ("route: route".to_owned(), "route")))
            .unzip();
        let call = |name: &str, list: String| {
            if list.is_empty() { name.to_owned() } else { format!("{name}({list})") }
        };
        let choosing = switching.as_ref().map(|_| call("choose_context", arguments.join(", ")));
        let lead = ["rank == 1".to_owned()]
            .into_iter()
            .chain(choosing)
            .chain(["lead(route, pace)".to_owned()]);
        let mut branches = vec![sequence(&lead.collect::<Vec<_>>())];
        for (index, name) in names.iter().enumerate().skip(1) {
            let test = if index + 1 < names.len() {
                format!("== {}", index + 1)
            } else {
                format!("> {index}")
            };
            branches.push(format!("sequence {{ rank {test}  {name}(response) }}"));
        }
        let root = block(&format!("tree patrol(route: route{parameters})"), &[first_of(&branches)]);
        items.push(format!(
            "# Each takes the part of its rank, so all move up after a loss.\n{root}"
        ));
        if let Some(nodes) = switching {
            let tree = block(&format!("tree {}", call("choose_context", heads.join(", "))), &nodes);
            items.push(format!("# The leader decides for the whole unit.\n{tree}"));
        }
        items.extend(
            self.contacts.as_ref().map(|it| format!("feature is_threatened = {}", it.threat)),
        );
        items.extend(
            roles
                .iter()
                .zip(&names)
                .enumerate()
                .map(|(index, (role, name))| self.role(index, role, name, roles.len())),
        );
        items.extend(roles.iter().flatten().any(|it| it.1.fires).then(|| RETURN_FIRE.to_owned()));
        items.join("\n\n") + "\n"
    }

    /// The recorded roles, the mirror image of the last if the formation lacks it, and one for all
    /// further members.
    fn named_roles(&self) -> (Vec<Role>, Vec<String>) {
        let mut roles = self.casting.roles.clone();
        let places: Vec<Vec2> = roles.iter().map(marching_place).collect();
        let mirror = |place: Vec2| Vec2::new(-place.x, place.y);
        let is_aside = |place: Vec2| place.x.abs() > 0.2 * place.length();
        let has_twin = |place: Vec2| {
            places.iter().any(|it| it.distance(mirror(place)) < 0.35 * place.length())
        };
        let last = places[places.len() - 1];
        if places.iter().any(|&it| is_aside(it) && has_twin(it))
            && is_aside(last)
            && !has_twin(last)
        {
            roles.push(moved(&roles[roles.len() - 1], mirror));
        }
        let side = |role: &Role| match marching_place(role) {
            place if is_aside(place) => {
                if place.x > 0.0 {
                    "right"
                } else {
                    "left"
                }
            }
            place => {
                if place.y > 0.0 {
                    "front"
                } else {
                    "rear"
                }
            }
        };
        let name = |index: usize| {
            let number =
                roles[1..=index].iter().filter(|it| side(it) == side(&roles[index])).count();
            format!("{}_{number}", side(&roles[index]))
        };
        let followers = (1..roles.len()).map(name);
        let names = ["lead".to_owned()]
            .into_iter()
            .chain(followers)
            .chain(["further_member".to_owned()])
            .collect();
        let rearmost = roles.iter().map(|it| marching_place(it).y).fold(0.0, f64::min);
        let mut further = roles[roles.len() - 1].clone();
        further.iter_mut().for_each(|it| it.1.movement = Movement::Place(Vec2::new(0.0, rearmost)));
        roles.push(further);
        (roles, names)
    }

    fn role(&self, index: usize, role: &Role, name: &str, count: usize) -> String {
        let has_stances =
            self.casting.roles.iter().flatten().any(|it| it.1.stance != Stance::Standing);
        let path = if self.casting.keeping.on_trail { "trail" } else { "heading" };
        let interval = tenths(marching_place(&self.casting.roles[1]).length());
        let movement = |movement: Movement| match movement {
            Movement::Route(None) => "selector { follow_route(route, pace)  wait }".to_owned(),
            Movement::Route(Some(speed)) => {
                format!("selector {{ follow_route(route, {} m/s)  wait }}", tenths(speed))
            }
            Movement::Wait => "wait".to_owned(),
            Movement::FaceEnemy => "selector { turn_to_target(nearest_enemy)  wait }".to_owned(),
            Movement::Toward(speed) => {
                format!("selector {{ move_toward({} m/s, nearest_enemy)  wait }}", tenths(speed))
            }
            Movement::Away(speed) => {
                format!("selector {{ move_away({} m/s, nearest_enemy)  wait }}", tenths(speed))
            }
            Movement::Place(place) => {
                let further = if index + 1 == count {
                    format!(" - {interval} m * (rank - {index})")
                } else {
                    String::new()
                };
                format!(
                    "keep_place({} m, {} m{further}, {path}, response)",
                    tenths(place.x),
                    tenths(place.y)
                )
            }
        };
        let nodes = |&(context, part): &(Context, Part)| {
            let test =
                (context != Context::Marching).then(|| format!("context == {}", context.name()));
            let stance = has_stances.then(|| format!("set_stance({})", part.stance.name()));
            let fire = part.fires.then(|| "return_fire".to_owned());
            sequence(
                &[test, Some(movement(part.movement)), stance, fire]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>(),
            )
        };
        let marching = role[role.len() - 1].1;
        let differs = |it: &&(Context, Part)| it.0 == Context::Marching || it.1 != marching;
        let waiting = (index == 0 && self.start_delay > 0.0)
            .then(|| "sequence { not time >= departure  wait }".to_owned());
        let branches: Vec<String> =
            waiting.into_iter().chain(role.iter().filter(differs).map(nodes)).collect();
        let parameters = if index == 0 { "route: route, pace: m/s" } else { "response: s" };
        block(&format!("tree {name}({parameters})"), &[first_of(&branches)])
    }

    fn parameters(&self) -> Vec<Parameter> {
        let fixed = |usual: f64| (usual > 0.0).then_some(Estimate { usual, deviation: 0.0 });
        let schedule = self.halts.and_then(|it| it.schedule);
        let contact = self.contacts.as_ref().and_then(|it| match it.ending {
            Ending::After(length) => Some(length),
            Ending::When(_) => None,
        });
        let response = Estimate {
            usual: self.casting.keeping.response,
            deviation: self.casting.response_deviation,
        };
        let times = [
            ("response", Some(response)),
            ("start_delay", fixed(self.start_delay)),
            ("march_time", schedule.map(|it| it.interval)),
            ("already_marched", schedule.and_then(|it| fixed(it.head_start))),
            ("halt_time", self.halts.map(|it| it.length)),
            ("contact_time", contact),
        ];
        let in_ticks = |it: Estimate| Estimate {
            usual: to_digits((it.usual / self.tick).round() * self.tick, 9),
            ..it
        };
        let times = times
            .into_iter()
            .filter_map(|(name, it)| Some(Parameter { name, unit: "s", value: in_ticks(it?) }));
        let pace = Estimate { usual: to_digits(self.pace.usual, 4), ..self.pace };
        [Parameter { name: "pace", unit: "m/s", value: pace }].into_iter().chain(times).collect()
    }

    fn variables(&self) -> Vec<String> {
        let seen = self.casting.roles[0].iter().rev().map(|it| it.0.name()).collect::<Vec<_>>();
        let is_scheduled = self.halts.map(|it| it.schedule.is_some());
        let variables = [
            (seen.len() > 1, format!("context: choice({}) = marching", seen.join(", "))),
            (seen.len() > 1, "context_began: s".to_owned()),
            (self.start_delay > 0.0, "departure: s".to_owned()),
            (is_scheduled == Some(true), "last_halt: s".to_owned()),
            (is_scheduled == Some(false), "next_halt: number = 2".to_owned()),
            (self.contacts.is_some(), "last_threat: s".to_owned()),
        ];
        variables.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }

    /// The nodes of the tree that chooses the context, if there is anything to choose.
    fn switching(&self) -> Option<Vec<String>> {
        let mut branches = Vec::new();
        let mut add = |nodes: &[&str]| {
            branches.push(sequence(
                &nodes
                    .iter()
                    .filter(|it| !it.is_empty())
                    .map(|&it| it.to_owned())
                    .collect::<Vec<_>>(),
            ))
        };
        let schedule = self.halts.and_then(|it| it.schedule);
        let is_delayed = self.start_delay > 0.0;
        if is_delayed {
            add(&["not known(departure)", "set departure = time + start_delay"]);
        }
        if let Some(schedule) = schedule {
            let sooner = if schedule.head_start > 0.0 { " - already_marched" } else { "" };
            let start = if is_delayed { "departure" } else { "time" };
            add(&["not known(last_halt)", &format!("set last_halt = {start}{sooner}")]);
        }
        if let Some(contacts) = &self.contacts {
            let is_new = format!("is_threatened and not time - last_threat < {CALM} s");
            add(&[
                "context != in_contact",
                &is_new,
                "set context = in_contact",
                "set context_began = time",
            ]);
            let is_over = match &contacts.ending {
                Ending::After(_) => "time - context_began >= contact_time",
                Ending::When(condition) => condition,
            };
            let clock = match schedule.map(|it| it.clock) {
                Some(Clock::Restarts) => "set last_halt = time",
                Some(Clock::Pauses) => "set last_halt = last_halt + time - context_began",
                _ => "",
            };
            add(&["context == in_contact", is_over, "set context = marching", clock]);
        }
        if let Some(Halts { schedule, .. }) = self.halts {
            let (is_due, beginning, ending) = match schedule {
                Some(_) => (
                    "time - last_halt >= march_time and not has_finished(route)",
                    "",
                    "set last_halt = time",
                ),
                None => (
                    "next_halt < waypoints(route) and (distance_to_waypoint(route, next_halt) < 2 m or progress(route) > next_halt)",
                    "set next_halt = next_halt + 1",
                    "",
                ),
            };
            add(&[
                "context == marching",
                is_due,
                "set context = halted",
                "set context_began = time",
                beginning,
            ]);
            add(&[
                "context == halted",
                "time - context_began >= halt_time",
                "set context = marching",
                ending,
            ]);
        }
        (!branches.is_empty()).then_some(())?;
        branches.push("true".to_owned());
        let noting = self
            .contacts
            .as_ref()
            .map(|_| "selector { not is_threatened  set last_threat = time }".to_owned());
        Some([first_of(&branches)].into_iter().chain(noting).collect())
    }
}
