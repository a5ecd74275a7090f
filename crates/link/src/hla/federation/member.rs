//! A federate that speaks of classes and their members as the FOM numbers them, and keeps time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{FederationError, Model, Result, Settings, Timing};
use crate::exercise::Pace;
use crate::hla::federate::{
    Advance, AttributeHandle, Callback, ClassHandle, Federate, FederateHandle, InteractionHandle,
    ObjectHandle, Order, ParameterHandle, RtiError, TimeType,
};
use crate::hla::fom::{ClassId, Classes, Datatype, MemberId, Value};
use crate::hla::rpr;

pub(super) type Values = Vec<(MemberId, Vec<u8>)>;

/// What the others have said. Times are logical.
pub(super) enum News {
    Discovered { object: ObjectHandle, class: ClassId, name: String, owner: FederateHandle },
    Reflected { object: ObjectHandle, values: Values, time: Option<f64> },
    Removed { object: ObjectHandle, time: Option<f64> },
    Requested { object: ObjectHandle },
    Received { class: ClassId, values: Values, time: Option<f64> },
}

/// The RTI's handles for a class and for those of its members that are used.
struct Declared<C, M> {
    handle: C,
    members: Vec<(MemberId, M)>,
}

impl<C, M: Copy + PartialEq> Declared<C, M> {
    fn handles(&self) -> Vec<M> {
        self.members.iter().map(|it| it.1).collect()
    }

    fn outgoing<'a>(&self, values: &'a Values) -> Vec<(M, &'a [u8])> {
        let handle = |id| self.members.iter().find(|it| it.0 == id).map(|it| it.1);
        values.iter().filter_map(|(id, bytes)| Some((handle(*id)?, &bytes[..]))).collect()
    }

    fn incoming(&self, values: Vec<(M, Vec<u8>)>) -> Values {
        let id = |handle| self.members.iter().find(|it| it.1 == handle).map(|it| it.0);
        values.into_iter().filter_map(|(handle, bytes)| Some((id(handle)?, bytes))).collect()
    }
}

/// Looks up the members of a class that are used. The federation may lack those of the root, since
/// a MIM can add to that, and only the one who creates a federation gives its MIM.
fn handles<H>(
    all: &Classes,
    class: ClassId,
    is_used: impl Fn(MemberId) -> bool,
    mut find: impl FnMut(&str) -> std::result::Result<H, RtiError>,
) -> Result<Vec<(MemberId, H)>> {
    let is_of_root = |id| all.lineage(class).last().is_some_and(|root| all.has_member(root, id));
    let found =
        all.members(class).filter(|it| is_used(it.0)).filter_map(|(id, it)| match find(&it.name) {
            Err(error) if error.is("NameNotFound") && is_of_root(id) => None,
            found => Some(found.map(|handle| (id, handle))),
        });
    Ok(found.collect::<std::result::Result<_, _>>()?)
}

pub(super) struct Member {
    pub(super) federate: Federate,
    pub(super) model: Arc<Model>,
    pub(super) timing: Timing,
    /// The clock where time is not managed.
    pub(super) pace: Pace,
    classes: BTreeMap<ClassId, Declared<ClassHandle, AttributeHandle>>,
    interactions: BTreeMap<ClassId, Declared<InteractionHandle, ParameterHandle>>,
    objects: BTreeMap<ObjectHandle, ClassId>,
    /// The interactions that have been published.
    sent: Vec<ClassId>,
    datatypes: BTreeMap<MemberId, Arc<Datatype>>,
}

impl Member {
    pub(super) fn join(settings: &Settings) -> Result<Self> {
        let mut federate = Federate::connect(&settings.connection)?;
        federate.create_and_join(
            &settings.federation,
            "",
            &settings.model.modules,
            TimeType::Float,
        )?;
        Ok(Self {
            federate,
            model: settings.model.clone(),
            timing: settings.timing,
            pace: Pace::new(settings.speed),
            classes: BTreeMap::new(),
            interactions: BTreeMap::new(),
            objects: BTreeMap::new(),
            sent: Vec::new(),
            datatypes: BTreeMap::new(),
        })
    }

    /// From here on, the others wait for this member, if time is managed.
    pub(super) fn keep_time(&mut self) -> Result<()> {
        if self.timing == Timing::Managed {
            self.federate.enable_regulation(0.0)?;
            self.federate.enable_constrained()?;
        }
        Ok(())
    }

    /// A class is declared once, with all the attributes that are used of it.
    fn class(
        &mut self,
        class: ClassId,
        attributes: &[MemberId],
    ) -> Result<(ClassHandle, Vec<AttributeHandle>)> {
        if !self.classes.contains_key(&class) {
            let objects = &self.model.fom.objects;
            let handle = self.federate.class(objects.class(class).map_or("", |it| &it.name))?;
            let used = |id| attributes.contains(&id);
            let members =
                handles(objects, class, used, |name| self.federate.attribute(handle, name))?;
            self.classes.insert(class, Declared { handle, members });
        }
        Ok((self.classes[&class].handle, self.classes[&class].handles()))
    }

    pub(super) fn subscribe(&mut self, class: ClassId, attributes: &[MemberId]) -> Result<()> {
        let (handle, attributes) = self.class(class, attributes)?;
        Ok(self.federate.subscribe(handle, &attributes)?)
    }

    /// RPR declares its attributes to be in receive order, which a stamp alone does not change.
    pub(super) fn publish(&mut self, class: ClassId, attributes: &[MemberId]) -> Result<()> {
        let (handle, attributes) = self.class(class, attributes)?;
        self.federate.publish(handle, &attributes)?;
        if self.timing == Timing::Managed {
            self.federate.set_order(handle, &attributes, Order::Timestamp)?;
        }
        Ok(())
    }

    pub(super) fn register(&mut self, class: ClassId) -> Result<ObjectHandle> {
        let object = self.federate.register(self.classes[&class].handle, None)?;
        self.objects.insert(object, class);
        Ok(object)
    }

    pub(super) fn update(
        &mut self,
        object: ObjectHandle,
        values: &Values,
        time: Option<f64>,
    ) -> Result<()> {
        let values = self.classes[&self.objects[&object]].outgoing(values);
        Ok(self.federate.update(object, &values, &self.tag(time), self.stamp(time))?)
    }

    pub(super) fn delete(&mut self, object: ObjectHandle, time: f64) -> Result<()> {
        self.objects.remove(&object);
        Ok(self.federate.delete(object, self.stamp(Some(time)))?)
    }

    fn interaction(&mut self, class: ClassId) -> Result<InteractionHandle> {
        if !self.interactions.contains_key(&class) {
            let interactions = &self.model.fom.interactions;
            let handle =
                self.federate.interaction(interactions.class(class).map_or("", |it| &it.name))?;
            let members = handles(
                interactions,
                class,
                |_| true,
                |name| self.federate.parameter(handle, name),
            )?;
            self.interactions.insert(class, Declared { handle, members });
        }
        Ok(self.interactions[&class].handle)
    }

    pub(super) fn listen_for(&mut self, class: ClassId) -> Result<()> {
        let handle = self.interaction(class)?;
        Ok(self.federate.subscribe_interaction(handle)?)
    }

    /// Publishes the class first, if this is the first of it.
    pub(super) fn send(
        &mut self,
        class: ClassId,
        values: &Values,
        time: Option<f64>,
    ) -> Result<()> {
        let handle = self.interaction(class)?;
        if !self.sent.contains(&class) {
            self.federate.publish_interaction(handle)?;
            if self.timing == Timing::Managed {
                self.federate.set_interaction_order(handle, Order::Timestamp)?;
            }
            self.sent.push(class);
        }
        let values = self.interactions[&class].outgoing(values);
        Ok(self.federate.send(handle, &values, &self.tag(time), self.stamp(time))?)
    }

    /// Sends the fields of a record as the parameters of their names, where the FOM has those.
    pub(super) fn send_record(&mut self, class: ClassId, record: &Value, time: f64) -> Result<()> {
        let (model, mut values) = (self.model.clone(), Values::new());
        for (id, parameter) in model.fom.interactions.members(class) {
            let value = record.at(&parameter.name);
            if *value != Value::Unset {
                let bytes = self
                    .datatype(id)
                    .and_then(|it| it.encode(value).map_err(FederationError::input));
                let (name, interaction) = (&parameter.name, model.interaction_name(class));
                let blamed = |cause| {
                    FederationError::input(format!(
                        "cannot send `{name}` of `{interaction}`: {cause}"
                    ))
                };
                values.push((id, bytes.map_err(blamed)?));
            }
        }
        self.send(class, &values, Some(time))
    }

    /// Parameters as the fields of a record. Those that cannot be read are left out.
    pub(super) fn record_of(&mut self, values: &Values) -> Value {
        let model = self.model.clone();
        Value::record(values.iter().filter_map(|(id, bytes)| {
            Some((
                &*model.fom.interactions.member(*id)?.name,
                self.datatype(*id).ok()?.decode(bytes).ok()?,
            ))
        }))
    }

    fn datatype(&mut self, parameter: MemberId) -> Result<Arc<Datatype>> {
        if let Some(known) = self.datatypes.get(&parameter) {
            return Ok(known.clone());
        }
        let member = self.model.fom.interactions.member(parameter).expect("it is the FOM's");
        let datatype = self.model.fom.datatype_of(member).map_err(FederationError::input)?;
        Ok(self.datatypes.entry(parameter).or_insert(datatype).clone())
    }

    fn tag(&self, time: Option<f64>) -> Vec<u8> {
        rpr::tag(time.unwrap_or_else(|| self.now()))
    }

    fn stamp(&self, time: Option<f64>) -> Option<f64> {
        time.filter(|_| self.timing == Timing::Managed)
    }

    /// The logical time that was last granted, or else the time on the wall.
    pub(super) fn now(&self) -> f64 {
        if self.timing == Timing::Managed { self.federate.time() } else { self.pace.now() }
    }

    /// Waits for a time, or at most `patience` for the others to allow it. Gives the news, each
    /// with the [time](Self::now) at which it arrived.
    pub(super) fn advance(
        &mut self,
        time: f64,
        how: Advance,
        patience: Duration,
    ) -> Result<Vec<(News, f64)>> {
        let (is_managed, began, mut news) =
            (self.timing == Timing::Managed, Instant::now(), Vec::new());
        if is_managed {
            self.federate.request_advance(time, how)?;
        }
        // In real time, what has arrived is taken even when the time has passed, but not without end.
        let lasts =
            if is_managed { patience } else { self.pace.until(time) + Duration::from_millis(100) };
        while began.elapsed() < lasts {
            let wait = if is_managed {
                lasts.min(Duration::from_millis(500))
            } else {
                self.pace.until(time)
            };
            match self.federate.next_callback(wait)? {
                Some(Callback::Granted { .. }) => return Ok(news),
                Some(callback) => {
                    let arrival = if is_managed { time } else { self.pace.now().min(time) };
                    news.extend(self.news(callback)?.map(|it| (it, arrival)));
                }
                None if is_managed => {}
                None => break,
            }
        }
        match is_managed {
            true => Err(FederationError::failure(format!(
                "another federate has held logical time back for {} s; see that the simulator is running, or allow it more with --patience",
                patience.as_secs_f64()
            ))),
            false => Ok(news),
        }
    }

    fn news(&mut self, callback: Callback) -> Result<Option<News>> {
        Ok(match callback {
            Callback::Discovered { object, class, name, owner } => {
                let Some((&class, declared)) = self.classes.iter().find(|it| it.1.handle == class)
                else {
                    return Ok(None);
                };
                // An update may hold any subset of the attributes, and some never change.
                self.federate.request_update(object, &declared.handles())?;
                self.objects.insert(object, class);
                Some(News::Discovered { object, class, name, owner })
            }
            Callback::Reflected { object, values, time, .. } => {
                (self.objects.get(&object)).map(|class| News::Reflected {
                    object,
                    values: self.classes[class].incoming(values),
                    time,
                })
            }
            Callback::Removed { object, time } => {
                self.objects.remove(&object).map(|_| News::Removed { object, time })
            }
            Callback::UpdateRequested { object, .. } => Some(News::Requested { object }),
            Callback::Received { interaction, values, time, .. } => (self.interactions.iter())
                .find(|it| it.1.handle == interaction)
                .map(|(&class, declared)| News::Received {
                    class,
                    values: declared.incoming(values),
                    time,
                }),
            Callback::Granted { .. } => None,
        })
    }
}
