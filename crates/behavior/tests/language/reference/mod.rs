//! A plain interpreter, against which the compiled runtime is checked. It makes an object of each
//! node, shares nothing with the compiler, and covers what `generated` makes.

mod networks;
mod nodes;
mod values;

use std::cell::Cell;
use std::rc::Rc;

use drillmaster_behavior::Status;
use drillmaster_behavior::ast::*;

use self::values::Scope;
use crate::support::Script;

/// A node of one call of a behavior, with all that it remembers.
struct Instance<'a> {
    node: &'a Node,
    scope: Scope<'a>,
    /// For a call, one for each version.
    children: Vec<Instance<'a>>,
    is_running: bool,
    is_suspended: bool,
    /// The child that is running, or that a reasoner chose last.
    child: Option<usize>,
    results: Vec<Option<Status>>,
    rounds: f64,
    time: Option<f64>,
    /// A network's states, each with when it was entered.
    stack: Vec<(usize, f64)>,
    has_top_run: bool,
}

impl<'a> Instance<'a> {
    fn new(node: &'a Node, scope: &Scope<'a>, file: &'a File) -> Self {
        let scope = match &node.kind {
            NodeKind::Network { .. } => Scope { k: Rc::default(), ..scope.clone() },
            _ if argument(node, "each").is_some() => Scope { it: Rc::default(), ..scope.clone() },
            _ => scope.clone(),
        };
        let children: Vec<_> = match &node.kind {
            NodeKind::Leaf(expr) => match expr.as_call() {
                Some((name, [given])) => (file.trees().filter(|tree| &*tree.name == name))
                    .map(|tree| Self::new(&tree.root, &scope.called_with(&given.value), file))
                    .collect(),
                _ => Vec::new(),
            },
            _ => node.children().iter().map(|child| Self::new(child, &scope, file)).collect(),
        };
        Self {
            node,
            scope,
            results: vec![None; children.len()],
            children,
            is_running: false,
            is_suspended: false,
            child: None,
            rounds: 0.0,
            time: None,
            stack: Vec::new(),
            has_top_run: false,
        }
    }

    fn action(&self) -> Option<(&'a str, Option<&'a Expr>)> {
        let NodeKind::Leaf(expr) = &self.node.kind else { return None };
        let (name, arguments) =
            expr.as_call().filter(|call| ["a", "b", "c", "say"].contains(&call.0))?;
        Some((name, arguments.first().map(|first| &first.value)))
    }

    fn is(&self, control: Control) -> bool {
        matches!(self.node.kind, NodeKind::Control { kind, .. } if kind == control)
    }

    fn is_uninterruptible(&self) -> bool {
        self.is_running
            && (self.is(Control::Uninterruptible)
                || self.children.iter().any(Self::is_uninterruptible))
    }
}

/// The generated controls name all their arguments.
fn argument<'a>(node: &'a Node, name: &str) -> Option<&'a Expr> {
    let NodeKind::Control { arguments, .. } = &node.kind else { return None };
    arguments.iter().find(|it| it.name.as_deref() == Some(name)).map(|it| &it.value)
}

pub(crate) struct Interpreter<'a> {
    file: &'a File,
    pub(crate) script: Script,
    root: Option<Instance<'a>>,
    /// Running nodes that lose their place as soon as any action starts.
    displaced: Vec<Instance<'a>>,
    n: Cell<f64>,
    descriptor: &'a str,
    gauge: f64,
    is_alert: bool,
    was_p: bool,
    draws: u64,
    /// The last action, its constant argument, and since when.
    last: Option<(&'a str, Option<f64>, f64)>,
}

impl<'a> Interpreter<'a> {
    pub(crate) fn new(file: &'a File, script: Script) -> Self {
        let root = Some(Instance::new(&file.trees().next().unwrap().root, &Scope::entry(), file));
        let (displaced, n) = Default::default();
        Self {
            file,
            script,
            root,
            displaced,
            n,
            descriptor: "any",
            gauge: 0.0,
            is_alert: false,
            was_p: false,
            draws: 0,
            last: None,
        }
    }

    pub(crate) fn tick(&mut self) -> String {
        if self.file.gauges().next().is_some() {
            self.update_gauge();
        }
        let mut root = self.root.take().unwrap();
        let status = self.run(&mut root);
        self.root = Some(root);
        self.script.end_tick(status)
    }

    pub(crate) fn halt_root(&mut self) {
        let mut root = self.root.take().unwrap();
        self.halt(&mut root);
        self.root = Some(root);
    }

    fn now(&self) -> f64 {
        self.script.tick as f64
    }

    /// The one gauge of `generated::DECLARATIONS`.
    fn update_gauge(&mut self) {
        let [p, q] = ["p", "q"].map(|name| self.script.observation(name) == 1.0);
        if self.script.observation("x") != 2.0 {
            self.gauge = (self.gauge - 0.125).max(0.0);
        }
        self.gauge +=
            0.5 * f64::from(p && !self.was_p) + 0.25 * f64::from(q && self.script.tick > 0);
        (self.gauge, self.was_p) = (self.gauge.min(1.0), p);
        self.is_alert = self.gauge >= 0.75 || (self.is_alert && self.gauge >= 0.5);
    }

    /// SplitMix64 of the count, for a state that was not seeded.
    fn draw(&mut self) -> f64 {
        let mix = |mut z: u64| {
            z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
            z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ (z >> 31)
        };
        self.draws += 1;
        (mix(mix(0) ^ self.draws) >> 11) as f64 / 9_007_199_254_740_992.0
    }

    fn halt(&mut self, it: &mut Instance<'a>) {
        if !it.is_running {
            return;
        }
        self.suspend_action(it);
        it.children.iter_mut().for_each(|child| self.halt(child));
        (it.is_running, it.is_suspended) = (false, false);
        match it.node.kind {
            NodeKind::Composite {
                kind: Composite::PersistentSequence | Composite::PersistentSelector,
                ..
            } => {}
            _ => it.child = None,
        }
        if it.is(Control::Cooldown) {
            it.time = Some(self.now());
        }
    }

    fn suspend(&mut self, it: &mut Instance<'a>) {
        self.suspend_action(it);
        it.children.iter_mut().for_each(|child| self.suspend(child));
    }

    fn suspend_action(&mut self, it: &mut Instance<'a>) {
        if let Some((name, _)) = it.action().filter(|_| it.is_running && !it.is_suspended) {
            self.script.log.push(format!("-{name}"));
            it.is_suspended = true;
        }
    }
}
