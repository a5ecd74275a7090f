//! What the page can ask for, and how it is refused.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Methods that the page calls as `POST /api/SERVICE/METHOD`, with JSON each way.
pub trait Service: Send + Sync {
    /// Answers one call. It may block, and other calls may come meanwhile.
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal>;
}

/// Calls a typed method with a request in JSON.
pub fn answer<Request: DeserializeOwned, Response: Serialize>(
    request: Value,
    method: impl FnOnce(Request) -> Result<Response, Refusal>,
) -> Result<Value, Refusal> {
    let request = serde_json::from_value(request)
        .map_err(|error| Refusal::input(format!("the request is not understood: {error}")))?;
    serde_json::to_value(method(request)?).map_err(Refusal::failure)
}

/// Why a call was not carried out.
#[derive(Debug)]
pub struct Refusal {
    pub(crate) status: u16,
    /// For the user: the cause and, where there is one, the fix.
    pub message: String,
}

impl Refusal {
    /// The user can mend this.
    pub fn input(message: impl Display) -> Self {
        Self::new(400, message)
    }

    /// It would overwrite what someone else wrote.
    pub fn conflict(message: impl Display) -> Self {
        Self::new(409, message)
    }

    /// Any other failure, such as a full disk.
    pub fn failure(message: impl Display) -> Self {
        Self::new(500, message)
    }

    /// The service has no such method.
    pub fn unknown(method: &str) -> Self {
        Self::new(404, format!("there is no method `{method}`"))
    }

    /// Whether the user is at fault.
    pub fn is_bad_input(&self) -> bool {
        self.status < 500
    }

    pub(crate) fn new(status: u16, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }
}
