//! Logging the starts and ends of networks and their states.
//!
//! A part that is left within the tick that entered it, with no action in between, did nothing and
//! is not logged. A selector may try such a network at every tick.

use drillmaster_behavior::{Host, Notice, Part, Status};

use super::witness::Witness;

/// A part that has started in this tick, and has yet to do anything.
#[derive(Debug)]
pub(super) struct Untried {
    kind: &'static str,
    name: String,
    within: Option<String>,
}

/// What the log says of a part's start or end, besides its name and kind.
pub(super) type Detail = Option<(&'static str, serde_json::Value)>;

/// The log's event for a notice, if that tells of a part that starts or ends.
pub(super) fn change_in(notice: Notice<'_>) -> Option<(&'static str, Part<'_>, Detail)> {
    Some(match notice {
        Notice::Started(part) => ("start", part, None),
        Notice::Resumed(part) => ("start", part, Some(("resumed", true.into()))),
        Notice::Halted(part) => ("halt", part, None),
        Notice::Suspended(part) => ("halt", part, Some(("suspended", true.into()))),
        Notice::Ended(part, Status::Failure) => ("end", part, Some(("result", "failure".into()))),
        Notice::Ended(part, _) => ("end", part, Some(("result", "success".into()))),
        _ => return None,
    })
}

impl Witness<'_> {
    pub(super) fn log_notice(&mut self, notice: Notice<'_>) {
        if self.log_task(notice) {
            return;
        }
        let Some((event, part, detail)) = change_in(notice) else { return };
        let Part { kind, name, within, .. } = part;
        match notice {
            Notice::Started(_) => {
                let (name, within) = (name.to_owned(), within.map(str::to_owned));
                self.untried.push(Untried { kind, name, within });
            }
            Notice::Ended(..) | Notice::Halted(_)
                if self.untried.last().is_some_and(|it| it.name == name) =>
            {
                self.untried.pop();
            }
            _ => {
                self.log_starts();
                self.log_part(event, (kind, name, within), detail);
            }
        }
    }

    /// Logs the starts that were held back.
    pub(super) fn log_starts(&mut self) {
        for Untried { kind, name, within } in std::mem::take(&mut self.untried) {
            self.log_part("start", (kind, &name, within.as_deref()), None);
        }
    }

    fn log_part(
        &mut self,
        event: &str,
        (kind, name, within): (&str, &str, Option<&str>),
        detail: Detail,
    ) {
        let moment = self.recorder.moment(self.host.now());
        self.recorder.add(moment, Some(self.host.entity), event, name, |details| {
            details.put("kind", kind).put("behavior", within.unwrap_or(self.behavior));
            if let Some((key, value)) = detail {
                details.put(key, value);
            }
        });
    }
}
