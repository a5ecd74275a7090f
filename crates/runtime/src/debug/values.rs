//! Values as a person reads and types them.

use drillmaster_behavior::{Dimension, Type, constant, parse_expr};

use super::rows::malformed;
use crate::{Behavior, EntityId, Result, Runtime, messages};

pub(super) fn describe(runtime: &Runtime, value: f64, ty: &Type) -> String {
    let index = EntityId::from_value(value);
    let name = match ty {
        Type::Handle(_) if value.is_nan() => Some("none"),
        _ if value.is_nan() => Some("unknown"),
        Type::Bool => Some(if value > 0.0 { "true" } else { "false" }),
        Type::Choice(names) => index.and_then(|it| names.get(it.0 as usize)).map(|it| &**it),
        Type::Handle(kind) if &**kind == "entity" => {
            index.and_then(|id| runtime.agent(id).ok()?.0.name())
        }
        Type::Handle(kind) if &**kind == "message" => (runtime.behaviors())
            .flat_map(Behavior::declared)
            .map(|variable| &*variable.name)
            .find(|name| messages::number(name) == value),
        _ => None,
    };
    name.map(str::to_owned).unwrap_or_else(|| {
        let is_ordinary = (0.01..1e12).contains(&value.abs());
        let shown = if is_ordinary { (value * 1e3).round() / 1e3 } else { value };
        match ty {
            Type::Number(dimension) if *dimension != Dimension::NONE => format!("{shown} {ty}"),
            _ => shown.to_string(),
        }
    })
}

/// A constant of the language; or for a thing, its number or name.
pub(super) fn read(runtime: &Runtime, text: &str, ty: &Type) -> Result<f64> {
    let text = text.trim();
    let Type::Handle(kind) = ty else {
        let expr = parse_expr(text).map_err(|errors| malformed(&errors[0]))?;
        return constant(&expr, ty).map_err(malformed);
    };
    let named = || match &**kind {
        _ if text == "none" => Some(f64::NAN),
        "entity" => runtime.agents.iter().find(|it| it.name() == Some(text)).map(|it| it.id.into()),
        "message" => Some(messages::number(text)),
        _ => None,
    };
    named().or_else(|| text.parse::<u32>().ok().map(f64::from)).ok_or_else(|| {
        malformed(format!("`{text:.60}` is not {}; give its number, or `none`", ty.describe()))
    })
}
