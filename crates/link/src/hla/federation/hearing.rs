//! Letting time pass, and making messages of what the other federates say.

use std::collections::BTreeMap;

use super::member::{News, Values};
use super::{Federation, FederationError, Interaction, Result, Timing};
use crate::exercise::{EntityReport, Message, Request, Stamped};
use crate::hla::federate::{Advance, ObjectHandle};
use crate::hla::fom::ClassId;
use crate::hla::rpr::{acknowledgment, from_interaction, request_in};

/// By entity, the index of its latest report among the messages.
type Reported = BTreeMap<ObjectHandle, usize>;

impl Federation {
    /// Lets time pass, and takes in all that comes.
    pub(super) fn pass(&mut self, time: f64, how: Advance) -> Result<()> {
        let mut news = self.member.advance(time, how, self.patience)?;
        if how == Advance::Available
            && self.member.timing == Timing::Managed
            && !self.delay.is_zero()
        {
            std::thread::sleep(self.delay);
            news.extend(self.member.advance(time, how, self.patience)?);
        }
        let mut reported = Reported::new();
        news.into_iter().try_for_each(|(news, arrival)| self.take(news, arrival, &mut reported))?;
        let is_over = self.messages.iter().any(|it| it.message == Message::Stop { is_final: true });
        let waiting = self.unnamed.keys().copied();
        let due = waiting.filter(|it| is_over || self.objects.theirs[it].is_complete());
        for object in due.collect::<Vec<_>>() {
            self.release(object, &mut reported);
        }
        if is_over {
            self.needed.clear();
        }
        let is_here = |&owner| self.objects.theirs.values().any(|it| it.owner == Some(owner));
        match self.needed.iter().all(is_here) {
            true => Ok(()),
            false => Err(FederationError::failure(
                "the simulator has left the federation, with all its entities",
            )),
        }
    }

    fn date(&mut self, stamp: Option<f64>, arrival: f64) -> f64 {
        match (self.member.timing, stamp.filter(|it| it.is_finite())) {
            (Timing::Managed, stamp) => stamp.unwrap_or(arrival),
            (Timing::Real, _) => arrival,
            (Timing::Listening, None) => self.stamps.map_or(arrival, |(_, latest)| latest),
            (Timing::Listening, Some(stamp)) => {
                let offset = self.stamps.map_or(stamp - arrival.ceil(), |(offset, _)| offset);
                self.stamps.insert((offset, stamp - offset)).1
            }
        }
    }

    fn take(&mut self, news: News, arrival: f64, reported: &mut Reported) -> Result<()> {
        let model = self.member.model.clone();
        match news {
            News::Discovered { object, class, name, owner } => {
                self.objects.discover(&model, object, class, name, owner)
            }
            News::Requested { object } => self.objects.repeat(&mut self.member, object)?,
            News::Reflected { object, mut values, time } => {
                if let Some(entity) = self.objects.theirs.get_mut(&object) {
                    entity.sift(&mut values, time.is_some() && self.member.timing != Timing::Real);
                }
                if values.is_empty() {
                    return Ok(());
                }
                let time = self.date(time, arrival);
                self.objects.reflect(&model, object, &values, time, &mut self.oddities);
                let placed = self.objects.theirs.get(&object).filter(|it| it.time.is_some());
                if let Some(entity) = placed {
                    let report = self.objects.report_at(&model, entity, time);
                    self.unnamed.entry(object).or_default().push((time, report));
                    if entity.is_complete() {
                        self.release(object, reported);
                    }
                }
            }
            News::Removed { object, time } => {
                self.release(object, reported);
                let (time, gone) = (self.date(time, arrival), self.objects.theirs.remove(&object));
                self.messages
                    .extend(gone.map(|it| Stamped { time, message: Message::Left(it.report.id) }));
            }
            News::Received { class, values, time } => {
                let time = self.date(time, arrival);
                self.take_interaction(class, &values, time)?;
            }
        }
        Ok(())
    }

    /// Makes messages of an entity's reports, with all that has become known of who it is. Several
    /// at one time make one.
    fn release(&mut self, object: ObjectHandle, reported: &mut Reported) {
        for (time, report) in self.unnamed.remove(&object).unwrap_or_default() {
            let EntityReport { id, ref marking, enumeration, force, .. } =
                self.objects.theirs[&object].report;
            let report =
                EntityReport { id, marking: marking.clone(), enumeration, force, ..report };
            let stamped = Stamped { time, message: Message::Entity(report) };
            match reported.get(&object).filter(|&&index| self.messages[index].time == time) {
                Some(&index) => self.messages[index] = stamped,
                None => {
                    reported.insert(object, self.messages.len());
                    self.messages.push(stamped);
                }
            }
        }
    }

    fn take_interaction(&mut self, class: ClassId, values: &Values, time: f64) -> Result<()> {
        let model = self.member.model.clone();
        let name = model.interaction_name(class);
        let parameter = |name: &str| {
            let id = model.fom.interactions.find_member(class, name)?;
            values.iter().find(|it| it.0 == id).map(|it| &it.1[..])
        };
        if let Some((request, receiver)) = request_in(name, &parameter) {
            let own = self.objects.ours.keys().copied().find(|&own| receiver.addresses(own));
            if own.is_none() && !self.objects.ours.is_empty() {
                return Ok(());
            } else if receiver.is_of_one_entity() {
                self.oddities.count(Request::FOR_ONE_ENTITY);
                return Ok(());
            }
            // It has no stamp, since its time may be closed by now.
            own.map_or(Ok(()), |own| self.send_encoded(acknowledgment(request, own), None))?;
        }
        let identifier = |name: &str| {
            self.objects.all().find(|it| it.instance_name == name).map(|it| it.report.id)
        };
        match from_interaction(name, &parameter, &identifier) {
            Some(message) => self.messages.push(Stamped { time, message }),
            None => {
                let parameters = self.member.record_of(values);
                self.interactions.push(Interaction { class, parameters, time });
            }
        }
        Ok(())
    }
}
