//! Fuzzy variables and conditions.

use drillmaster_behavior::{Expression, check, parse_expr};

use crate::support::{Script, VOCABULARY, assert_ticks, parse};

/// The variables of Kim and Choi's Figure 3, for 23 enemies at 30 m and for two survivors.
pub(crate) const FIGURE_3: &str = "
    fuzzy enemy = x {
      annihilated = curve(0, 1, 2, 0.87, 6, 0)
      few = ramp(10, 4)  normal = triangle(4, 12, 20)  many = ramp(10, 30)
    }
    fuzzy range = y * 1 m {
      near = ramp(34.6 m, 14.6 m)  normal = trapezoid(20 m, 40 m, 60 m, 80 m)
      distant = logistic(80 m, 10 m)
    }";

#[track_caller]
fn value(items: &str, text: &str, script: &str) -> f64 {
    let (expr, source) = (parse_expr(text).unwrap(), parse(items));
    let compiled = Expression::compile(&expr, &[], source.file(), &VOCABULARY).unwrap();
    compiled.evaluate(&[], &mut Script::new(script))
}

#[test]
fn and_is_the_minimum_and_or_the_maximum() {
    let items = format!("{FIGURE_3} feature both(a: bool, b: bool) = a and b");
    for (text, expected) in [
        ("degree(enemy is many)", 0.65),
        ("degree(range is near)", 0.23),
        ("degree(enemy is many and range is near)", 0.23),
        ("degree(enemy is many or range is near)", 0.65),
        ("degree(not enemy is many)", 0.35),
        ("degree(both(enemy is many, not range is near))", 0.65),
        ("degree(enemy is many and p)", 0.65),
        ("degree(enemy is many and q)", 0.0),
        ("enemy is many and range is near", 0.0),
        ("enemy is many or range is near", 1.0),
        ("matches(enemy is many, 65%)", 1.0),
        ("matches(enemy is many, 0.66)", 0.0),
        ("matches(enemy is many, 0.6) and matches(range is near, 0.2)", 1.0),
    ] {
        let found = value(&items, text, "x=23 y=30 p=1");
        assert!((found - expected).abs() < 1e-12, "{text} is {found}");
    }
}

#[test]
fn no_term_fits_an_unknown_value_and_a_tie_holds_both_ways() {
    assert_eq!(value(FIGURE_3, "degree(range is near or range is distant)", "y=NaN"), 0.0);
    assert_eq!(value(FIGURE_3, "degree(range is distant and enemy is many)", "x=inf y=inf"), 1.0);
    assert_eq!(value(FIGURE_3, "enemy is many and not enemy is many", "x=20"), 1.0);
}

#[test]
fn they_work_in_trees_and_networks() {
    let tree = "tree t { reactive_selector { guard(matches(enemy is many, 0.6)) { a }  sequence { enemy is few  b }  c } }";
    assert_ticks(&format!("{tree}{FIGURE_3}"), "x=3,21,23 a=R", &["+b S", "+c S", "+a R"]);
    let network =
        "network n { state s { a  when enemy is many or range is near goto t } state t { b } }";
    assert_ticks(
        &format!("{network}{FIGURE_3}"),
        "x=12,12,23 y=30 a=R",
        &["+a R", "a R", "-a +b S"],
    );
}

#[test]
fn mistakes_are_named() {
    for (items, expected) in [
        ("tree t { x is many }", "`x` is not a fuzzy variable"),
        ("tree t { enemy is mny }", "did you mean `many`?"),
        ("tree t { matches(enemy is many, 60) }", "at most 1"),
        ("fuzzy f = speed { slow = ramp(2 m, 1 m) }", "expected a speed"),
        ("fuzzy f = x { odd = triangle(3, 2, 4) }", "from left to right"),
        ("fuzzy f = x { odd = curve(0, 0, 1, 2) }", "between 0 and 1"),
        ("fuzzy f = x { odd = bell(1, 0) }", "has no width"),
        ("fuzzy f = x { odd = trapezium(1, 2, 3, 4) }", "`trapezoid`"),
        ("fuzzy f = p { odd = ramp(0, 1) }", "expected a number"),
    ] {
        let found = check(parse(&format!("{items}{FIGURE_3}")).file(), &VOCABULARY);
        assert!(found.iter().any(|it| it.to_string().contains(expected)), "{items}: {found:?}");
    }
}

mod peers {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use crate::planning::Dice;

    /// On a grid, so that corners coincide and values fall on them.
    fn shape(dice: &mut Dice, kind: usize) -> (&'static str, Vec<f64>) {
        let mut places: Vec<f64> = (0..4).map(|_| dice.below(21) as f64 - 10.0).collect();
        places.sort_by(f64::total_cmp);
        let width = (1 + dice.below(6)) as f64 * if dice.below(2) == 0 { 1.0 } else { -1.0 };
        match kind {
            0 => ("ramp", vec![places[1], places[1] + width]),
            1 => ("triangle", places[..3].to_vec()),
            2 => ("trapezoid", places),
            3 => ("bell", vec![places[2], width]),
            4 => ("logistic", vec![places[1], width]),
            _ => {
                let point = |at: usize| [places[at] + at as f64, dice.below(11) as f64 / 10.0];
                ("curve", (0..4).flat_map(point).collect())
            }
        }
    }

    /// A condition in our words and in pyfuzzylite's, which can only deny single terms.
    fn condition(dice: &mut Dice, depth: usize, is_denied: bool) -> (String, String) {
        match if depth == 0 { 0 } else { dice.below(5) } {
            0 => {
                let (name, term) = (["x", "y"][dice.below(2)], dice.below(6));
                let hedge = if is_denied { "not " } else { "" };
                (format!("of_{name} is t{term}"), format!("{name} is {hedge}t{term}"))
            }
            1 => {
                let (ours, theirs) = condition(dice, depth - 1, !is_denied);
                (format!("not ({ours})"), theirs)
            }
            _ => {
                let (joints, pick) = (["and", "or"], dice.below(2));
                let [a, b] = [(); 2].map(|()| condition(dice, depth - 1, is_denied));
                let dual = joints[pick ^ usize::from(is_denied)];
                (
                    format!("({}) {} ({})", a.0, joints[pick], b.0),
                    format!("( {} {dual} {} )", a.1, b.1),
                )
            }
        }
    }

    #[test]
    #[ignore = "needs Python with pyfuzzylite"]
    fn degrees_agree_with_pyfuzzylite() {
        let (mut dice, mut input, mut ours) = (Dice(6), String::new(), Vec::new());
        for _ in 0..2000 {
            let [x, y] =
                [1.0, 64.0].map(|parts| dice.below(24 * parts as usize) as f64 / parts - 12.0);
            let (mut terms, mut line) = (String::new(), format!("{x} {y}"));
            for kind in 0..6 {
                let (name, numbers) = shape(&mut dice, kind);
                let numbers: Vec<String> = numbers.iter().map(f64::to_string).collect();
                terms += &format!("t{kind} = {name}({})\n", numbers.join(", "));
                line += &format!("|t{kind} {name} {}", numbers.join(" "));
            }
            let (text, theirs) = condition(&mut dice, 3, false);
            let items = format!("fuzzy of_x = x {{ {terms} }}\nfuzzy of_y = y {{ {terms} }}");
            ours.push(super::value(&items, &format!("degree({text})"), &format!("x={x} y={y}")));
            input += &format!("{line}|{theirs}\n");
        }
        let mut python =
            Command::new(std::env::var_os("DRILLMASTER_PYTHON").unwrap_or("python3".into()))
                .args(["-c", include_str!("peers/fuzzylite_degrees.py")])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
        let mut pipe = python.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            let input = &input;
            scope.spawn(move || pipe.write_all(input.as_bytes()));
            String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap()
        });
        assert_eq!(output.lines().count(), ours.len());
        for ((theirs, ours), case) in output.lines().zip(&ours).zip(input.lines()) {
            assert!(
                (theirs.parse::<f64>().unwrap() - ours).abs() < 1e-12,
                "{ours}, not {theirs}: {case}"
            );
        }
        assert!(ours.iter().filter(|degree| (0.01..0.99).contains(*degree)).count() > 500);
    }
}
