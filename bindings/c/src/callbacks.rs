//! The host's functions, as a `Host`.

use std::ffi::c_void;
use std::ptr::null_mut;

use drillmaster_runtime::debug::Pose;
use drillmaster_runtime::{ActionId, Call, EntityId, Host, ObservationId, Status};

/// How an action, or an entity's tick, has ended. Any other number from an action is a failure.
pub type DmStatus = i32;
/// It has finished, and did not do what it is for.
pub const DM_FAILURE: DmStatus = 0;
/// It has finished, and did.
pub const DM_SUCCESS: DmStatus = 1;
/// It wants the next tick too.
pub const DM_RUNNING: DmStatus = 2;
/// The entity has not been ticked since it was created or halted.
pub const DM_IDLE: DmStatus = 3;

/// One use of an observation or action. It lasts until the callback returns.
#[repr(C)]
pub struct DmCall {
    /// As given in `DmRuntimeDef`.
    pub world: *mut c_void,
    /// As given when the word was declared.
    pub word: *mut c_void,
    /// In declared order, with defaults filled in. A halt has none.
    pub arguments: *const f64,
    /// How many there are.
    pub argument_count: u32,
    /// Your id for the entity that is being ticked.
    pub entity: u32,
    /// Yours to change: a number that is kept, and saved, while an action runs. It starts as 0.
    pub memory: f64,
    /// Whether this is the first tick of this run of an action.
    pub starting: bool,
    /// Whether it starts because an interrupt has ended. Its memory is then as it left it.
    pub resuming: bool,
}

/// Where an entity is, for the debugger's map.
#[repr(C)]
pub struct DmPose {
    /// Meters east.
    pub x: f64,
    /// Meters north.
    pub y: f64,
    /// Meters up.
    pub z: f64,
    /// Degrees clockwise from north.
    pub heading: f64,
}

/// Gives the value of an observation. It must not change the world.
pub type DmObserveFn = Option<unsafe extern "C" fn(call: *const DmCall) -> f64>;
/// Starts or continues an action.
pub type DmActFn = Option<unsafe extern "C" fn(call: *mut DmCall) -> DmStatus>;
/// Stops an action that last gave `DM_RUNNING`, before any other starts in its place.
pub type DmHaltFn = Option<unsafe extern "C" fn(call: *const DmCall)>;
/// Fills in where an entity is, or gives false.
pub type DmPoseFn =
    Option<unsafe extern "C" fn(world: *mut c_void, entity: u32, pose: *mut DmPose) -> bool>;

/// A pointer of the host's, which is only ever handed back.
#[derive(Clone, Copy)]
pub(crate) struct Opaque(pub(crate) *mut c_void);

// SAFETY: it is never read here, and callbacks run on the thread from which the host calls.
unsafe impl Send for Opaque {}

impl Default for Opaque {
    fn default() -> Self {
        Self(null_mut())
    }
}

/// The words' functions are in order of id.
#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    pub(crate) world: Opaque,
    pub(crate) observations: Vec<(DmObserveFn, Opaque)>,
    pub(crate) actions: Vec<(DmActFn, DmHaltFn, Opaque)>,
    pub(crate) pose: DmPoseFn,
}

impl Callbacks {
    #[inline]
    fn call(&self, word: Opaque, entity: EntityId, arguments: &[f64]) -> DmCall {
        DmCall {
            world: self.world.0,
            word: word.0,
            arguments: arguments.as_ptr(),
            argument_count: arguments.len() as u32,
            entity: entity.0,
            memory: 0.0,
            starting: false,
            resuming: false,
        }
    }
}

// SAFETY, for each call below: the host has given the function for this use.
impl Host for Callbacks {
    #[inline]
    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        let (observe, word) = self.observations[usize::from(id.0)];
        observe.map_or(f64::NAN, |observe| unsafe { observe(&self.call(word, entity, arguments)) })
    }

    #[inline]
    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let (act, _, word) = self.actions[usize::from(id.0)];
        let Call { starting, resuming, memory, .. } = call;
        let mut call =
            DmCall { memory: *memory, starting, resuming, ..self.call(word, entity, arguments) };
        let status = act.map_or(DM_FAILURE, |act| unsafe { act(&mut call) });
        *memory = call.memory;
        match status {
            DM_SUCCESS => Status::Success,
            DM_RUNNING => Status::Running,
            _ => Status::Failure,
        }
    }

    fn halt(&mut self, entity: EntityId, id: ActionId) {
        if let (_, Some(halt), word) = self.actions[usize::from(id.0)] {
            unsafe { halt(&self.call(word, entity, &[])) }
        }
    }

    fn pose(&mut self, entity: EntityId) -> Option<Pose> {
        let mut pose = DmPose { x: 0.0, y: 0.0, z: 0.0, heading: 0.0 };
        let is_known = unsafe { self.pose?(self.world.0, entity.0, &mut pose) };
        let DmPose { x, y, z, heading } = pose;
        is_known.then_some(Pose { x, y, z, heading })
    }
}
