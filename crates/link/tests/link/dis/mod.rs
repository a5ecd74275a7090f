//! DIS traffic, from bytes to recordings.

mod captures;
mod reckoning;
mod traffic;

use drillmaster_link::dis::{Encoder, Version};
use drillmaster_link::exercise::{EntityReport, Identifier, Message, Pose};
use drillmaster_world::{LocalFrame, Vec2};

fn frame() -> LocalFrame {
    LocalFrame::at(59.9, 10.7)
}

/// A soldier `east` meters from the origin, who walks east at `speed`.
fn soldier(number: u16, marking: &str, east: f64, speed: f64) -> EntityReport {
    EntityReport {
        id: Identifier::new(1, 2, number),
        marking: marking.into(),
        enumeration: "3.1.225.1.32.1.0".parse().unwrap(),
        force: 1,
        spatial: Pose::in_frame(&frame(), Vec2::new(east, 0.0), 0.0, 90.0, [speed, 0.0, 0.0])
            .into(),
        ..EntityReport::default()
    }
}

fn pdu(stamp: f64, report: EntityReport) -> Vec<u8> {
    let mut encoder = Encoder::new(Version::Seven, 1, report.id);
    encoder.encode(stamp, &Message::Entity(report)).unwrap()
}
