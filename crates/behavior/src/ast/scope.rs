//! What the names in a tree stand for, for tools that read a checked file as it will run.

use super::{Argument, Expr, Feature, File, Parameter, Tree};

/// One call of a tree or feature, in a file that compiles.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    file: &'a File,
    owner: &'a str,
    parameters: &'a [Parameter],
    arguments: &'a [Argument],
    caller: Option<&'a Scope<'a>>,
}

/// What a name stands for, unless it is a word, a variable, a function or a choice.
#[derive(Clone, Copy, Debug)]
pub enum Referent<'a> {
    /// A parameter of the entry, which each entity may have its own value for.
    Parameter(&'a Parameter),
    /// What a caller passed or left to its default, and the scope of that.
    Argument(&'a Expr, Scope<'a>),
    /// The first version of a subtree, and the scope of any version's body.
    Tree(&'a Tree, Scope<'a>),
    /// A feature, and the scope of its value.
    Feature(&'a Feature, Scope<'a>),
}

impl<'a> Scope<'a> {
    /// The scope of the tree that an entity runs.
    pub fn of_entry(file: &'a File, tree: &'a Tree) -> Self {
        Self { file, owner: &tree.name, parameters: &tree.parameters, arguments: &[], caller: None }
    }

    /// What `expr` refers to here, if it is a name or a call.
    pub fn resolve(&'a self, expr: &'a Expr) -> Option<Referent<'a>> {
        let (name, arguments) = expr.as_call()?;
        let position = self.parameters.iter().position(|parameter| &*parameter.name == name);
        if let Some(index) = position.filter(|_| arguments.is_empty()) {
            let parameter = &self.parameters[index];
            let Some(caller) = self.caller else { return Some(Referent::Parameter(parameter)) };
            return match Argument::find(self.arguments, index, name) {
                Some(value) => Some(Referent::Argument(value, *caller)),
                None => Some(Referent::Argument(parameter.default.as_ref()?, *self)),
            };
        }
        // A definition is hidden from its own body.
        if name == self.owner {
            return None;
        }
        let inner =
            |parameters| Self { owner: name, parameters, arguments, caller: Some(self), ..*self };
        if let Some(tree) =
            self.file.tree(name).filter(|it| arguments.is_empty() || !it.yields_to_word())
        {
            return Some(Referent::Tree(tree, inner(&tree.parameters)));
        }
        let feature = self.file.features().find(|feature| &*feature.name == name)?;
        Some(Referent::Feature(feature, inner(&feature.parameters)))
    }
}

impl Argument {
    /// What `arguments` give for the parameter with this index and name.
    pub fn find<'a>(arguments: &'a [Self], index: usize, name: &str) -> Option<&'a Expr> {
        let named = arguments.iter().find(|argument| argument.name.as_deref() == Some(name));
        let positional = arguments.get(index).filter(|argument| argument.name.is_none());
        named.or(positional).map(|argument| &argument.value)
    }
}
