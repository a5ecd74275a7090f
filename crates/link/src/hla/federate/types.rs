//! What a federate hands to the RTI, and what it gets back.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// Why a federate could not do what it was asked to.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RtiError {
    /// An address or a certificate file is at fault, and the user can mend it.
    #[error("{0}")]
    Settings(String),
    /// No session came about.
    #[error(
        "cannot reach an RTI at {address}: {cause}. Start one with `drillmaster rti`, or turn on \
         the HLA 4 Federate Protocol in yours"
    )]
    Unreachable {
        /// As the user wrote it.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The session is over, and this federate is of no further use.
    #[error("lost the RTI at {address}: {cause}")]
    Lost {
        /// As the user wrote it.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The RTI answered a call with an exception. The session goes on.
    #[error("the RTI refused to {call}: {details} ({exception})")]
    Refused {
        /// What was asked.
        call: &'static str,
        /// The standard's name for it, such as `InvalidLogicalTime`.
        exception: String,
        /// The RTI's own words.
        details: String,
    },
    /// The RTI is there, but what was waited for did not come.
    #[error("waited {} s in vain for {what}", waited.as_secs_f64())]
    TimedOut {
        /// What was waited for.
        what: String,
        /// For how long.
        waited: Duration,
    },
}

impl RtiError {
    /// Whether the RTI raised the exception of this name.
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Refused { exception, .. } if exception == name)
    }

    /// Whether the user's settings or FOM modules are at fault, so that trying again is no use.
    pub(crate) fn is_bad_input(&self) -> bool {
        let of_the_fom = ["ErrorReading", "CouldNotOpen", "Inconsistent", "Invalid"]
            .iter()
            .any(|fault| self.is(&format!("{fault}FOM")) || self.is(&format!("{fault}MIM")));
        of_the_fom || self.is("NameNotFound") || matches!(self, Self::Settings(_))
    }
}

/// Where the RTI is, and how long to bear with it.
#[derive(Clone, Debug)]
pub struct ConnectOptions {
    /// `HOST`, `HOST:PORT`, or either after `tls://`.
    pub address: String,
    /// For TLS, a PEM file with the RTI's certificate or that of its authority.
    pub trust: Option<PathBuf>,
    /// The time between heartbeats.
    pub heartbeat: Duration,
    /// A connection on which nothing has arrived for this long counts as dropped.
    pub silence: Duration,
    /// How long to try to resume the session after a drop.
    pub resume_window: Duration,
    /// How long to wait for the answer to a call, or for a time advance.
    pub patience: Duration,
    /// What a second is in a federation whose logical time is an integer.
    pub ticks_per_second: f64,
}

impl ConnectOptions {
    /// The defaults for an RTI at `address`.
    pub fn new(address: impl ToString) -> Self {
        Self {
            address: address.to_string(),
            trust: None,
            heartbeat: Duration::from_secs(2),
            silence: Duration::from_secs(15),
            resume_window: Duration::from_secs(5),
            patience: Duration::from_secs(60),
            ticks_per_second: 1e6,
        }
    }
}

/// How a federation counts logical time. A [`Federate`](super::Federate) shows both as seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeType {
    /// `HLAfloat64Time`.
    #[default]
    Float,
    /// `HLAinteger64Time`.
    Integer,
}

impl TimeType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Float => "HLAfloat64Time",
            Self::Integer => "HLAinteger64Time",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Float, Self::Integer].into_iter().find(|kind| kind.name() == name)
    }
}

/// The four ways to ask for a later logical time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// To that time, with all messages up to it. With lookahead 0, no more can be stamped so.
    Complete,
    /// To that time, with the messages there so far. More may be sent and received with its stamp.
    Available,
    /// As `Complete`, but no further than the next message.
    NextMessage,
    /// As `Available`, but no further than the next message.
    NextMessageAvailable,
}

/// An RTI's opaque name for something, held without allocation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Handle {
    length: u8,
    bytes: [u8; Self::LONGEST],
}

impl Handle {
    pub(super) const LONGEST: usize = 31;

    pub(super) fn new(data: &[u8]) -> Option<Self> {
        let mut bytes = [0; Self::LONGEST];
        bytes.get_mut(..data.len())?.copy_from_slice(data);
        Some(Self { length: data.len() as u8, bytes })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) Handle);
    )*};
}

handles! {
    /// A class of objects.
    ClassHandle,
    /// An attribute of a class and of its subclasses.
    AttributeHandle,
    /// A class of interactions.
    InteractionHandle,
    /// A parameter of an interaction and of its subclasses.
    ParameterHandle,
    /// One federate.
    FederateHandle,
    /// One object instance.
    ObjectHandle,
}

/// What the RTI tells a federate. Times are logical, in seconds.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the standard's")]
pub enum Callback {
    /// An object exists. `class` is the nearest to its own that this federate subscribes to.
    Discovered { object: ObjectHandle, class: ClassHandle, name: String, owner: FederateHandle },
    /// Some of an object's attributes have new values.
    Reflected {
        object: ObjectHandle,
        values: Vec<(AttributeHandle, Vec<u8>)>,
        tag: Vec<u8>,
        time: Option<f64>,
    },
    /// An interaction, as the nearest class to its own that this federate subscribes to.
    Received {
        interaction: InteractionHandle,
        values: Vec<(ParameterHandle, Vec<u8>)>,
        tag: Vec<u8>,
        time: Option<f64>,
    },
    /// An object is gone.
    Removed { object: ObjectHandle, time: Option<f64> },
    /// Another federate wants the present values of an object of this one.
    UpdateRequested { object: ObjectHandle, attributes: Vec<AttributeHandle> },
    /// The requested time advance is granted, and the messages that go with it came before.
    Granted { time: f64 },
}
