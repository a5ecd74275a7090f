//! Values, units and the unknown.

use drillmaster_behavior::ast::{File, Parameter};
use drillmaster_behavior::*;

use crate::support::*;

fn evaluate(text: &str, script: &str) -> (f64, String) {
    let expr = parse_expr(text).unwrap();
    let compiled = Expression::compile(&expr, &[], &File::default(), &VOCABULARY).unwrap();
    (compiled.evaluate(&[], &mut Script::new(script)), compiled.ty().to_string())
}

#[test]
fn quantities_are_in_meters_seconds_and_degrees() {
    for (text, value, ty) in [
        ("1.5 km", 1500.0, "m"),
        ("35cm", 0.35, "m"),
        ("10 ft", 3.048, "m"),
        ("250 ms + 2 min + 1 h", 3720.25, "s"),
        ("20° - 5 deg", 15.0, "deg"),
        ("3.141592653589793 rad", 180.0, "deg"),
        ("36 km/h", 10.0, "m/s"),
        ("3600 kn", 1852.0, "m/s"),
        ("100 mph", 44.704, "m/s"),
        ("2 m/s^2 + 1 m/s² + 1 m*s^-2", 4.0, "m/s^2"),
        ("90 deg/min", 1.5, "deg/s"),
        ("0.5 1/s + 0.25/s + 2 Hz", 2.75, "1/s"),
        ("35 % + 0%", 0.35, "number"),
        ("10 m / 4 s * 2 s", 5.0, "m"),
        ("6 m / 3 m", 2.0, "number"),
        ("sqrt(2 * 2 m/s^2 * 9 m)", 6.0, "m/s"),
        ("pow(3 m, 2)", 9.0, "m^2"),
        ("1 - 2 - 3 * -(1 + 1) / 4", 0.5, "number"),
        ("min(3, 1e-1, .5) + max(1, 2) + abs(-4)", 6.1, "number"),
        ("clamp(7 m, 1 m, 5 m) + clamp(0 m, 1 m, 5 m)", 6.0, "m"),
        ("exp(0) + ln(1)", 1.0, "number"),
        ("true or true and false", 1.0, "bool"),
        ("not 1 > 2 and not false", 1.0, "bool"),
        ("if(stance == prone, 1 s, 2 s)", 1.0, "s"),
        ("standing != stance", 1.0, "bool"),
        ("8 m/speed", 4.0, "s"),
    ] {
        assert_eq!(evaluate(text, "stance=1 speed=2"), (value, ty.to_owned()), "{text}");
    }
}

#[test]
fn every_comparison_with_an_unknown_value_is_false() {
    for operator in ["<", "<=", ">", ">=", "==", "!="] {
        for (left, right) in [("x", "1"), ("1", "x"), ("x", "y"), ("x", "x")] {
            let condition = format!("{left} {operator} {right}");
            assert_eq!(evaluate(&condition, "x=NaN").0, 0.0, "{condition}");
            assert_ticks(&format!("tree t {{ {condition} }}"), "x=NaN", &["F"]);
        }
    }
    assert_ticks("tree t { not known(x)  not p  known(y) }", "x=NaN p=NaN", &["S"]);
}

#[test]
fn functions_pass_the_unknown_on() {
    for text in ["min(x, 1)", "min(1, x)", "max(x, 1)", "max(1, x)", "clamp(x, 0, 1)", "pow(x, 0)"]
    {
        assert!(evaluate(text, "x=NaN").0.is_nan(), "{text}");
    }
}

#[test]
fn an_expression_takes_arguments_and_features_but_has_no_memory() {
    let source = parse("feature twice(d: m) = 2 * d  blackboard { n: number }");
    let parameters = [Parameter::new("gap", Dimension::LENGTH.into())];
    let compile = |text| {
        Expression::compile(&parse_expr(text).unwrap(), &parameters, source.file(), &VOCABULARY)
    };
    let compiled = compile("twice(gap) / speed").unwrap();
    assert_eq!(compiled.evaluate(&[6.0], &mut Script::new("speed=3")), 4.0);
    for text in ["n", "doing(a)", "time_in_action"] {
        assert!(compile(text).unwrap_err()[0].message.contains("only be used in a behavior"));
    }
}

#[test]
fn a_setting_is_a_finite_constant_of_the_expected_type() {
    let value =
        |text, ty: &Type| constant(&parse_expr(text).unwrap(), ty).map_err(|error| error.message);
    let time = Type::Number(Dimension::TIME);
    assert_eq!(value("1 s / 4", &time), Ok(0.25));
    assert_eq!(value("run", &Type::choice(["walk", "run"])), Ok(1.0));
    for text in ["2", "2 m", "1 s / 0", "0 s / 0", "none", "speed", "\"2 s\"", "time_in_action"] {
        assert!(value(text, &time).is_err(), "{text}");
    }
}
