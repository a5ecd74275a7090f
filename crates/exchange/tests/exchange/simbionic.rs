//! Projects are imported and then run, with their action `Log` bound to the word `log`.

use drillmaster_behavior::{ActionId, Call, Host, ObservationId, Status, compile};

use crate::{checked, try_import, vocabulary};

fn tag(name: &str, inside: impl AsRef<str>) -> String {
    format!("<{name}>{}</{name}>", inside.as_ref())
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// `a:Integer b:Float`
fn typed(kind: &str, list: &str) -> String {
    let one = |it: &str| {
        it.split_once(':').map(|(name, ty)| {
            tag(kind, tag("name", name) + &tag("type", format!("java.lang.{ty}")))
        })
    };
    list.split_whitespace().filter_map(one).collect()
}

/// Lines of `ID FLAG: SCRIPT` for nodes, `?ID: SCRIPT` for conditions, and `FROM > TO` or
/// `FROM ! TO` for connectors and interrupts, which may end in `: VARIABLE = VALUE`.
fn poly(indices: &str, locals: &str, drawing: &str) -> String {
    let (mut nodes, mut conditions, mut starts) = (String::new(), String::new(), Vec::new());
    for (priority, line) in drawing.split(" | ").enumerate() {
        let (head, script) = line.split_once(": ").unwrap_or((line, ""));
        let place = |it: &str, id, ty| {
            tag(id, it.trim_start_matches('?'))
                + &tag(ty, if it.starts_with('?') { "1" } else { "0" })
        };
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            [from, arrow, to] => {
                let binding = script
                    .split_once(" = ")
                    .map(|(name, value)| tag("binding", tag("var", name) + &tag("expr", value)));
                let rest = tag("priority", priority.to_string())
                    + &tag("interrupt", (arrow == "!").to_string())
                    + &tag("bindings", binding.unwrap_or_default());
                starts.insert(
                    0,
                    tag(
                        "start",
                        place(from, "id", "type")
                            + &tag(
                                "connectors",
                                tag("connector", place(to, "endId", "endType") + &rest),
                            ),
                    ),
                );
            }
            [id] if id.starts_with('?') => {
                conditions += &tag("condition", tag("id", &id[1..]) + &tag("expr", escaped(script)))
            }
            [id, ref flags @ ..] => {
                let flags: String = flags.iter().map(|flag| tag(flag, "true")).collect();
                nodes.insert_str(
                    0,
                    &tag("actionNode", tag("id", id) + &tag("expr", escaped(script)) + &flags),
                );
            }
            [] => unreachable!(),
        }
    }
    let indices: String = indices.split_whitespace().map(|it| tag("index", it)).collect();
    let nodes = tag("nodes", tag("initial", "0") + &tag("actionNodes", nodes));
    tag(
        "poly",
        tag("indices", indices)
            + &tag("locals", typed("local", locals))
            + &nodes
            + &tag("conditions", conditions)
            + &tag("connectors", starts.concat()),
    )
}

/// `NAME EXEC INTERRUPTIBLE PARAMETERS`
fn behavior(heading: &str, polys: &str) -> String {
    let words: Vec<_> = heading.split(' ').collect();
    let flags = tag("name", words[0]) + &tag("exec", words[1]) + &tag("interrupt", words[2]);
    tag("behavior", flags + &tag("parameters", typed("param", heading)) + &tag("polys", polys))
}

fn project(behaviors: &[String]) -> String {
    let descriptor = |name, children: &str| {
        tag("descrptor", tag("name", name) + &tag("descrptorChildren", children))
    };
    let moods = descriptor("Low", &descriptor("Very low", "")) + &descriptor("High", "");
    let folder = |kind: &str, inside: String| {
        tag(
            &format!("{kind}s"),
            tag(&format!("{kind}Folder"), tag(&format!("{kind}Children"), inside)),
        )
    };
    tag(
        "project",
        [
            tag("main", "Main"),
            folder(
                "action",
                tag(
                    "action",
                    tag("name", "Log") + &tag("parameters", typed("param", "value:Object")),
                ),
            ),
            folder(
                "predicate",
                tag("predicate", tag("name", "IsLate") + &tag("returnType", "java.lang.Boolean")),
            ),
            folder(
                "constant",
                tag(
                    "constant",
                    tag("name", "WORD")
                        + &tag("type", "java.lang.String")
                        + &tag("value", "two words"),
                ),
            ),
            tag("categories", tag("category", tag("name", "Mood") + &tag("descriptors", moods))),
            folder("behavior", behaviors.iter().rev().cloned().collect()),
            folder("global", typed("global", "count:Integer state:Float gMood:String")),
        ]
        .concat(),
    )
}

struct Log(usize, Vec<String>);

impl Host for Log {
    fn now(&self) -> f64 {
        self.0 as f64
    }
    fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 {
        self.now()
    }
    fn act(&mut self, _: ActionId, arguments: &[f64], _: Call<'_>) -> Status {
        self.1.push(format!("{}@{}", arguments[0], self.0));
        Status::Success
    }
    fn halt(&mut self, _: ActionId) {}
}

/// Each value that is logged with its tick, until the main behavior ends or 12 ticks have passed.
/// `IsLate()` is true on ticks 3 and 4.
fn run(behaviors: &[String]) -> String {
    let text = try_import(&project(behaviors)).unwrap().text;
    assert_eq!(checked(&text).formatted(), text);
    let late = "distance(none) >= 3 m and distance(none) <= 4 m";
    let source = checked(
        &text
            .replace("placeholder(\"action Log\")", "log(value)")
            .replace("placeholder(\"predicate IsLate\")", late),
    );
    let behavior = compile(source.file(), None, &vocabulary())
        .unwrap_or_else(|errors| panic!("{}", source.render(&errors)));
    let (mut state, mut log) = (behavior.new_state(), Log(0, Vec::new()));
    while log.0 < 12 && behavior.tick(&mut state, &mut log) == Status::Running {
        log.0 += 1;
    }
    log.1.join(" ")
}

fn main_of(heading: &str, drawing: &str) -> String {
    behavior(heading, &poly("", "n:Integer text:String", drawing))
}

#[test]
fn scripts_come_to_what_they_do_in_javascript() {
    for (script, value) in [
        ("Log(1 + 2 * -3 - (4 - 5))", "-4"),
        ("n = 7 / 2; Log(n)", "3"),
        ("n = -7 / 2\nLog(n)", "-3"),
        ("state = 7 / 2; state *= 2; state++; Log(state) // eight", "8"),
        ("Log(-7 % 3)", "-1"),
        ("Log(Math.max(Math.floor(-1.5), -Math.pow(2, 3), -1e1))", "-2"),
        ("Log(1 < 2 && !(2 <= 1) || IsLate() ? 5 : 6)", "5"),
        ("Log(text == null)", "1"),
        ("Log(text != 'a')", "1"),
        ("text = \"two words\"; Log(text.equals(WORD) && text != 'it\\'s')", "1"),
        ("gMood = 'Very low'; Log(If(gMood == 'Low', 1, 2))", "2"),
    ] {
        assert_eq!(
            run(&[main_of("Main 0 true", &format!("0: {script}"))]),
            format!("{value}@0"),
            "{script}"
        );
    }
}

#[test]
fn only_what_cannot_be_said_is_a_placeholder() {
    let deep = format!("Log({}1{})", "(".repeat(5000), ")".repeat(5000));
    for (script, kept) in [
        ("Log(a.b(1).c[2] + n)", &["a.b(1).c[2]"][..]),
        ("Log('<\"' + n); print(1); n = new Date()", &["'<\"' + n", "print(1)", "new Date()"]),
        ("if (n) { Log(1) }", &["if (n) { Log(1) }"]),
        ("Log(1, 2); other = 3", &["Log(1, 2)", "other = 3"]),
        (&deep, &[&deep]),
    ] {
        let source = checked(
            &try_import(&project(&[main_of("Main 0 true", &format!("0: {script}"))])).unwrap().text,
        );
        let found: Vec<_> =
            source.file().placeholders().into_iter().map(|it| it.text.to_string()).collect();
        assert_eq!(found, [kept, &["action Log", "predicate IsLate"]].concat());
    }
}

#[test]
fn a_node_runs_once_and_takes_a_tick_unless_its_mode_says_otherwise() {
    let drawing = "0: Log(0) | 1: Log(1) | 2: Log(2) | 3 isFinal | ?0: IsLate() | 0 > 1 | 1 > ?0 | ?0 > 2 | 2 > 3";
    assert_eq!(run(&[main_of("Main 0 true", drawing)]), "0@0 1@1 2@3");
    assert_eq!(run(&[main_of("Main 2 true", drawing)]), "0@0 1@0 2@3");
}

#[test]
fn chains_go_by_priority_and_undo_their_bindings() {
    let drawing = "0 | 1: Log(100) | 2: Log(n) | ?0: n == 5 | ?1: false | 0 > ?0: n = 5 | ?0 > ?1 | ?1 > 1 | 0 > 2: n = n + 1";
    assert_eq!(run(&[main_of("Main 0 true", drawing)]), "1@1");
}

#[test]
fn a_condition_cuts_a_callee_short_only_if_it_is_interruptible() {
    let main = main_of(
        "Main 0 true",
        "0 isBehavior: Slow() | 1: Log(9) | ?0: count >= 2 | 0 > ?0 | ?0 > 1",
    );
    let slow = "0: ++count; Log(count) | 1: count++; Log(count) | 2: Log(3) | 3 isFinal | 0 > 1 | 1 > 2 | 2 > 3";
    assert_eq!(run(&[main.clone(), main_of("Slow 0 true", slow)]), "1@0 2@1 9@2");
    assert_eq!(run(&[main, main_of("Slow 0 false", slow)]), "1@0 2@1 3@2 9@4");
}

#[test]
fn a_finished_callee_stays_done_and_has_its_arguments_by_value() {
    let main = main_of(
        "Main 0 true",
        "0 isBehavior: Sub(count, 4) | 1: Log(9) | ?0: IsDone() && IsLate() | 0 > ?0 | ?0 > 1",
    );
    let sub = main_of(
        "Sub 0 true a:Integer b:Integer",
        "0: count = 50; b += 1; Log(a + b) | 1 isFinal | 0 > 1",
    );
    assert_eq!(run(&[main, sub]), "5@0 9@3");
}

#[test]
fn an_interrupt_returns_to_the_node_that_it_left() {
    let main = "0 isBehavior: Count | 1 isBehavior: Aside() | 2 isFinal | ?0: IsLate() && state == 0 | 0 > ?0 | ?0 ! 1: state = 1 | 0 > 2";
    let count = "0: count++; Log(count) | 1 isFinal | ?0: count < 4 | 0 > ?0 | ?0 > 0 | 0 > 1";
    let aside = main_of("Aside 0 true", "0: Log(100) | 1 isFinal | 0 > 1");
    assert_eq!(
        run(&[main_of("Main 0 true", main), main_of("Count 0 true", count), aside]),
        "1@0 2@1 3@2 100@3 4@4"
    );
}

#[test]
fn a_version_is_chosen_by_the_descriptor_and_an_always_node_runs_last() {
    let main = "0 isBehavior: Act() | 1: gMood = 'Very low' | 2 isBehavior: Act() | 3 isFinal | 4 isAlways: Log(7) | 5 isFinal | 0 > 1 | 1 > 2 | 2 > 3 | 4 > 5";
    let version = |index, value| poly(index, "", &format!("0: Log({value}) | 1 isFinal | 0 > 1"));
    let act = behavior(
        "Act 4 true",
        &[version("High", 3), version("Mood", 1), version("Low", 2)].concat(),
    );
    assert_eq!(run(&[main_of("Main 4 true", main), act]), "1@0 2@0 7@0");
}

#[test]
fn a_circle_of_calls_is_cut_and_a_broken_drawing_is_refused() {
    let circle = [
        main_of("Main 0 true", "0 isBehavior: Sub()"),
        main_of("Sub 0 true", "0 isBehavior: Main()"),
    ];
    let translation = try_import(&project(&circle)).unwrap();
    assert_eq!(&*checked(&translation.text).file().placeholders()[0].text, "Main()");
    assert!(translation.notes[0].contains("`Sub`'s call of `Main`"));
    for (drawing, cause) in
        [("0 | 0 > 7", "not there"), ("0 | ?0: true | 0 > ?0 | ?0 > ?0", "circle")]
    {
        assert!(
            try_import(&project(&[main_of("Main 0 true", drawing)]))
                .unwrap_err()
                .message
                .contains(cause)
        );
    }
}
