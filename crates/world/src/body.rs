//! How an entity moves and how often it decides, and the `body` block that says so.

use drillmaster_behavior::{Diagnostic, Dimension, Type, ast, constant, did_you_mean};

/// How an entity moves and how often it decides. An infinite limit is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Seconds between two ticks of the behavior.
    pub tick: f64,
    /// Ticks that a movement action takes, and so the ticks between two decisions.
    pub ticks_per_decision: u32,
    /// Meters per second of `move_to_target`.
    pub speed: f64,
    /// Meters per second that no command exceeds.
    pub max_speed: f64,
    /// Meters per second gained in a second.
    pub acceleration: f64,
    /// Meters per second lost in a second.
    pub braking: f64,
    /// Degrees per second.
    pub turn_rate: f64,
    /// Meters. With zero the body is a walker and turns on the spot; otherwise it is a vehicle.
    pub turn_radius: f64,
    /// Seconds in which the speed closes 63% of a difference from the commanded one.
    pub lag: f64,
    /// Seconds between two changes of speed, if that is less than a tick; otherwise zero. Most
    /// simulators move their entities far more often than they record them.
    pub step: f64,
    /// Seconds from a command to its first effect.
    pub delay: f64,
    /// Seconds of the past over which features measure velocity; at least one tick is used.
    pub window: f64,
}

impl Default for Body {
    /// A walker with no limits.
    fn default() -> Self {
        Self {
            tick: 1.0,
            ticks_per_decision: 2,
            speed: 1.5,
            max_speed: f64::INFINITY,
            acceleration: f64::INFINITY,
            braking: f64::INFINITY,
            turn_rate: f64::INFINITY,
            turn_radius: 0.0,
            lag: 0.0,
            step: 0.0,
            delay: 0.0,
            window: 1.0,
        }
    }
}

/// One line of a `body` block. Each is documented at the field of [`Body`] that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Setting {
    Tick,
    /// Seconds between two decisions: a whole number of ticks.
    Cadence,
    Speed,
    MaxSpeed,
    Acceleration,
    Braking,
    TurnRate,
    TurnRadius,
    Lag,
    Step,
    Delay,
    Window,
}

impl Setting {
    /// Every setting. `Tick` comes before `Cadence`, which is counted in ticks.
    pub const ALL: [Self; 12] = [
        Self::Tick,
        Self::Cadence,
        Self::Speed,
        Self::MaxSpeed,
        Self::Acceleration,
        Self::Braking,
        Self::TurnRate,
        Self::TurnRadius,
        Self::Lag,
        Self::Step,
        Self::Delay,
        Self::Window,
    ];

    /// The setting with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|setting| setting.name() == name)
    }

    /// Its name in files.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What its value measures.
    pub fn dimension(self) -> Dimension {
        self.facts().1
    }

    /// The least and greatest value that a file may give.
    pub fn range(self) -> (f64, f64) {
        self.facts().2
    }

    fn facts(self) -> (&'static str, Dimension, (f64, f64)) {
        match self {
            Self::Tick => ("tick", Dimension::TIME, (0.001, 3600.0)),
            Self::Cadence => ("cadence", Dimension::TIME, (0.001, 36_000.0)),
            Self::Speed => ("speed", Dimension::SPEED, (0.0, 1e4)),
            Self::MaxSpeed => ("max_speed", Dimension::SPEED, (0.0, 1e4)),
            Self::Acceleration => ("acceleration", Dimension::ACCELERATION, (0.001, 1e6)),
            Self::Braking => ("braking", Dimension::ACCELERATION, (0.001, 1e6)),
            Self::TurnRate => ("turn_rate", Dimension::TURN_RATE, (0.001, 1e6)),
            Self::TurnRadius => ("turn_radius", Dimension::LENGTH, (0.0, 1e5)),
            Self::Lag => ("lag", Dimension::TIME, (0.0, 600.0)),
            Self::Step => ("step", Dimension::TIME, (0.0, 3600.0)),
            Self::Delay => ("delay", Dimension::TIME, (0.0, 600.0)),
            Self::Window => ("window", Dimension::TIME, (0.0, 600.0)),
        }
    }

    /// Reads `name = value`, checking the name, the unit and the range.
    pub fn read(
        name: &str,
        name_span: ast::Span,
        value: &ast::Expr,
    ) -> Result<(Self, f64), Diagnostic> {
        let names = Self::ALL.map(Self::name);
        let setting = Self::named(name).ok_or_else(|| {
            let help = match did_you_mean(name, names) {
                Some(similar) => format!("did you mean `{similar}`?"),
                None => format!("a body has {}", names.join(", ")),
            };
            Diagnostic::error(name_span, format!("a body has no `{name}`")).with_help(help)
        })?;
        let number = constant(value, &Type::Number(setting.dimension()))?;
        let (low, high) = setting.range();
        if !(low..=high).contains(&number) {
            let unit = setting.dimension().unit();
            let message = format!("`{name}` must be from {low} to {high} {unit}");
            return Err(Diagnostic::error(value.span, message));
        }
        Ok((setting, number))
    }
}

impl Body {
    /// The value of one setting.
    pub fn get(&self, setting: Setting) -> f64 {
        match setting {
            Setting::Tick => self.tick,
            // Rounded so that three ticks of 0.1 s are written as 0.3 s.
            Setting::Cadence => {
                (self.tick * f64::from(self.ticks_per_decision) * 1e9).round() / 1e9
            }
            Setting::Speed => self.speed,
            Setting::MaxSpeed => self.max_speed,
            Setting::Acceleration => self.acceleration,
            Setting::Braking => self.braking,
            Setting::TurnRate => self.turn_rate,
            Setting::TurnRadius => self.turn_radius,
            Setting::Lag => self.lag,
            Setting::Step => self.step,
            Setting::Delay => self.delay,
            Setting::Window => self.window,
        }
    }

    /// Changes one setting. A cadence is rounded to a whole number of the present ticks.
    pub fn set(&mut self, setting: Setting, value: f64) {
        match setting {
            Setting::Tick => self.tick = value,
            Setting::Cadence => {
                self.ticks_per_decision = (value / self.tick).round().max(1.0) as u32
            }
            Setting::Speed => self.speed = value,
            Setting::MaxSpeed => self.max_speed = value,
            Setting::Acceleration => self.acceleration = value,
            Setting::Braking => self.braking = value,
            Setting::TurnRate => self.turn_rate = value,
            Setting::TurnRadius => self.turn_radius = value,
            Setting::Lag => self.lag = value,
            Setting::Step => self.step = value,
            Setting::Delay => self.delay = value,
            Setting::Window => self.window = value,
        }
    }

    /// This body with some settings changed, whatever order they are given in.
    pub fn with(mut self, settings: &[(Setting, f64)]) -> Self {
        let mut ordered = settings.to_vec();
        ordered.sort_by_key(|&(setting, _)| setting);
        for (setting, value) in ordered {
            self.set(setting, value);
        }
        self
    }

    /// This body, doing no more than the `limits` of another allow.
    pub fn within(self, limits: &Self) -> Self {
        Self {
            speed: self.speed.min(limits.max_speed),
            max_speed: self.max_speed.min(limits.max_speed),
            acceleration: self.acceleration.min(limits.acceleration),
            braking: self.braking.min(limits.braking),
            turn_rate: self.turn_rate.min(limits.turn_rate),
            turn_radius: self.turn_radius.max(limits.turn_radius),
            ..self
        }
    }

    /// What is wrong, if `settings` state a cadence that is not this body's whole number of ticks.
    pub fn misfit_cadence(&self, settings: &[(Setting, f64)]) -> Option<String> {
        let &(_, stated) = settings.iter().find(|(setting, _)| *setting == Setting::Cadence)?;
        ((stated - self.get(Setting::Cadence)).abs() > 1e-6 * stated).then(|| {
            format!("a cadence of {stated} s is not a whole number of ticks of {} s", self.tick)
        })
    }

    /// The settings that a `body` block needs to describe this body.
    pub fn settings(&self) -> Vec<(Setting, f64)> {
        let is_worth_writing = |setting: Setting| {
            matches!(setting, Setting::Tick | Setting::Cadence | Setting::Speed)
                || self.get(setting) != Self::default().get(setting)
        };
        (Setting::ALL.into_iter().filter(|&setting| is_worth_writing(setting)))
            .map(|setting| (setting, self.get(setting)))
            .collect()
    }

    /// How many steps of `step` seconds the velocity window covers.
    pub fn window_steps(&self, step: f64) -> usize {
        ((self.window.max(self.tick) / step).round() as usize).max(1)
    }
}
