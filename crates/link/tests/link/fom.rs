//! FOM modules, their datatypes, and RPR's values.

use std::path::PathBuf;

use drillmaster_link::exercise::{
    Detonation, EntityReport, Enumeration, Fire, Identifier, Impact, Message, Pose, Spatial,
};
use drillmaster_link::hla::fom::{Fom, Module, Order, Value};
use drillmaster_link::hla::rpr::{Attribute, LIFE_FORM_CLASS, from_interaction, to_interaction};
use drillmaster_world::{Geodetic, Stance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn built_in() -> Fom {
    Fom::of([&Module::built_in()]).unwrap()
}

fn real() -> Fom {
    let folder = PathBuf::from(std::env::var_os("DRILLMASTER_DATA").unwrap()).join("fom");
    let module = |name: &str| Module {
        name: name.to_owned(),
        content: std::fs::read(folder.join(name)).unwrap(),
    };
    Fom::of(&["NETN-MIM.xml", "NETN-Merged-With-RPR.xml"].map(module)).unwrap()
}

fn with_datatypes(xml: &str) -> String {
    format!("<objectModel>\n<dataTypes><any>\n{xml}</any></dataTypes></objectModel>")
}

const ODD_TYPES: &str = "
<enumeratedData><name>Kind</name><representation>HLAoctet</representation>
  <enumerator><name>A</name><value>1</value></enumerator><enumerator><name>B</name><value>2</value></enumerator>
  <enumerator><name>C</name><value>3</value></enumerator><enumerator><name>D</name><value>4</value></enumerator></enumeratedData>
<variantRecordData><name>Either</name><discriminant>Kind</discriminant><dataType>Kind</dataType>
  <alternative><enumerator>[A..B]</enumerator><name>Short</name><dataType>HLAinteger16LE</dataType></alternative>
  <alternative><enumerator>C</enumerator><name>NA</name><dataType>NA</dataType></alternative>
  <alternative><enumerator>HLAother</enumerator><name>Text</name><dataType>HLAunicodeString</dataType></alternative></variantRecordData>
<variantRecordData><name>Open</name><discriminant>Kind</discriminant><dataType>Kind</dataType><encoding>HLAextendableVariantRecord</encoding>
  <alternative><enumerator>A</enumerator><name>Byte</name><dataType>HLAbyte</dataType></alternative></variantRecordData>
<arrayData><name>Several</name><dataType>Either</dataType><encoding>RPRlengthlessArray</encoding></arrayData>
<arrayData><name>Vast</name><dataType>HLAbyte</dataType><cardinality>99999999999</cardinality><encoding>HLAfixedArray</encoding></arrayData>
<arrayData><name>Loop</name><dataType>Loop</dataType></arrayData>";

fn odd() -> Fom {
    let mut fom = built_in();
    fom.merge("odd.xml", with_datatypes(ODD_TYPES).as_bytes()).unwrap();
    fom
}

#[test]
fn values_are_padded_as_the_standard_says() {
    let fom = odd();
    let variant = |kind: &str, field, value| Value::record([("Kind", kind.into()), (field, value)]);
    let short = variant("B", "Short", Value::Integer(-2));
    for (datatype, value, bytes) in [
        ("Either", short.clone(), &[2, 0, 0, 0, 0xFE, 0xFF][..]),
        ("Either", Value::record([("Kind", "C".into())]), &[3]),
        ("Either", variant("D", "Text", "é".into()), &[4, 0, 0, 0, 0, 0, 0, 1, 0, 0xE9]),
        ("Open", variant("A", "Byte", Value::Integer(7)), &[1, 0, 0, 0, 0, 0, 0, 1, 7]),
        (
            "Several",
            Value::List(vec![short.clone(), short]),
            &[2, 0, 0, 0, 0xFE, 0xFF, 0, 0, 2, 0, 0, 0, 0xFE, 0xFF],
        ),
        ("RTIobjectId", "ab".into(), b"ab\0"),
    ] {
        let datatype = fom.datatype(datatype).unwrap();
        assert_eq!(datatype.encode(&value).unwrap(), bytes, "{value:?}");
        assert_eq!(datatype.encode(&datatype.decode(bytes).unwrap()).unwrap(), bytes, "{value:?}");
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let fom = odd();
    let refusal =
        |name, value: Value| fom.datatype(name).and_then(|it| it.encode(&value)).unwrap_err().0;
    assert!(refusal("HLAoctet", 256.0.into()).contains("256 is no value"));
    assert!(refusal("Either", Value::record([("Long", 1.0.into())])).contains("no field `Long`"));
    assert!(refusal("Vast", Value::Unset).contains("parts"));
    assert!(refusal("Loop", Value::Unset).contains("contains itself"));
    assert!(refusal("Missing", Value::Unset).contains("add the module"));
}

#[test]
fn an_empty_path_is_read_with_or_without_its_padding() {
    let task = built_in().datatype("MoveToLocationTaskStruct").unwrap();
    for padding in [0, 4] {
        let bytes =
            [vec![0; 28 + padding], vec![0, 0, 0, 2], 1.5_f32.to_be_bytes().into()].concat();
        let value = task.decode(&bytes).unwrap();
        assert_eq!(
            (value.at("MoveType").number(), value.at("Speed").number()),
            (Some(2.0), Some(1.5))
        );
    }
    assert_eq!(
        task.encode(&Value::record([("Path", Value::List(vec![Value::Unset]))])).unwrap().len(),
        64
    );
}

#[test]
fn modules_merge_and_one_that_is_refused_changes_nothing() {
    let mut fom = built_in();
    let class = |members: &str| {
        let inner = format!("<objectClass><name>BaseEntity</name>\n{members}</objectClass>");
        format!(
            "<objectModel><objects><objectClass><name>HLAobjectRoot</name>{inner}</objectClass></objects></objectModel>"
        )
    };
    let fuel = "<attribute><name>Fuel</name><dataType>HLAbyte</dataType><order>TimeStamp</order></attribute>";
    let human = fom.objects.ending_in("Human")[0];
    let clash = class(&format!(
        "{fuel}<attribute><name>Spatial</name><dataType>HLAbyte</dataType></attribute>"
    ));
    let error = fom.merge("clash.xml", clash.as_bytes()).unwrap_err();
    assert!(
        error.is_conflict && error.to_string().starts_with("clash.xml:2: `Spatial`"),
        "{error}"
    );
    assert_eq!(fom.objects.find_member(human, "Fuel"), None);

    let utf16 = "\u{feff}\n<?xml version=\"1.0\" encoding=\"UTF-16\"?>".to_owned() + &class(fuel);
    fom.merge("fuel.xml", &utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(
        fom.objects.member(fom.objects.find_member(human, "Fuel").unwrap()).unwrap().order,
        Order::Timestamp
    );
    for (text, cause) in [
        ("<a>".repeat(100_000), "nests"),
        ("<html/>".into(), "objectModel"),
        (class("<attribute name='x'/>"), "2000"),
    ] {
        assert!(fom.merge("bad.xml", text.as_bytes()).unwrap_err().message.contains(cause));
    }
}

/// Our encoding by hand must be what a FOM's own datatypes give.
fn check_rpr(fom: &Fom) {
    let pose =
        Pose { place: Geodetic::new(60.0, 11.0, 100.0), heading: 30.0, velocity: [1.0, 2.0, 0.0] };
    let (id, other) = (Identifier::new(1, 2, 3), Identifier::new(1, 2, 4));
    let class = fom.objects.find(LIFE_FORM_CLASS).unwrap();
    for (algorithm, length) in (1..).zip([48, 60, 72, 84, 72, 60, 72, 84, 72]) {
        let spatial = Spatial {
            algorithm,
            acceleration: [0.5; 3],
            angular_velocity: [0.25; 3],
            ..pose.into()
        };
        let (marking, stance) = ("A name that is long".into(), Some(Stance::Prone));
        let report = EntityReport {
            id,
            marking,
            force: 2,
            spatial,
            stance,
            damage: 1.0,
            ..EntityReport::default()
        };
        let (mut read, mut values) = (EntityReport::default(), Value::Unset);
        for (attribute, bytes) in
            Attribute::ALL.into_iter().filter_map(|it| Some((it, it.encode(&report)?)))
        {
            let member = fom
                .objects
                .member(fom.objects.find_member(class, attribute.name()).unwrap())
                .unwrap();
            let datatype = fom.datatype_of(member).unwrap();
            values.set(attribute.name(), datatype.decode(&bytes).unwrap());
            assert_eq!(
                datatype.encode(values.at(attribute.name())).unwrap(),
                bytes,
                "{attribute:?}"
            );
            attribute.apply(&bytes, &mut read).unwrap();
        }
        assert_eq!(Attribute::Spatial.encode(&report).unwrap().len(), length);
        assert_eq!(EntityReport { spatial, ..read }, report);
        assert_eq!(
            [values.at("DamageState").text(), values.at("ForceIdentifier").text()],
            [Some("Destroyed"), Some("Opposing")]
        );
        if algorithm == 4 {
            let rates = ["AccelerationVector.XAcceleration", "AngularVelocity.XAngularVelocity"];
            assert_eq!(
                rates.map(|it| values.at("Spatial.SpatialRVW").at(it).number()),
                [Some(0.5), Some(0.25)]
            );
        }
    }
    let (shooter, target, munition, position) =
        (Some(id), Some(other), Enumeration([2, 8, 0, 2, 0, 0, 0]), pose.place.to_ecef());
    for message in [
        Message::Fire(Fire {
            event: id,
            shooter,
            target,
            munition,
            position,
            velocity: [1.0; 3],
            range: 50.0,
        }),
        Message::Detonation(Detonation {
            event: id,
            shooter,
            target,
            munition,
            position,
            impact: Impact::Hit,
        }),
        Message::Start,
        Message::Stop { is_final: true },
    ] {
        let (name, parameters) = to_interaction(&message, 1, &|id| Some(id.to_string())).unwrap();
        let class = fom.interactions.find(name).unwrap();
        for (parameter, bytes) in &parameters {
            let member = fom
                .interactions
                .member(fom.interactions.find_member(class, parameter).unwrap())
                .unwrap();
            let datatype = fom.datatype_of(member).unwrap();
            assert_eq!(
                datatype.encode(&datatype.decode(bytes).unwrap()).unwrap(),
                *bytes,
                "{parameter}"
            );
        }
        let parameter = |name: &str| parameters.iter().find(|it| it.0 == name).map(|it| &it.1[..]);
        assert_eq!(from_interaction(name, &parameter, &|name| name.parse().ok()), Some(message));
    }
}

#[test]
fn rpr_values_are_those_of_our_module() {
    check_rpr(&built_in());
}

#[test]
#[ignore = "needs the public data sets"]
fn our_module_agrees_with_the_real_fom() {
    let mut fom = real();
    check_rpr(&fom);
    let size = |name| fom.datatype(name).unwrap().encode(&Value::Unset).unwrap().len();
    assert_eq!(["FollowEntityTaskStruct", "DirectFireTaskStruct"].map(size), [40, 48]);
    let mut unread = Vec::new();
    for classes in [&fom.objects, &fom.interactions] {
        let members =
            (0..).map_while(|number| classes.member(drillmaster_link::hla::fom::MemberId(number)));
        unread.extend(
            members
                .filter(|member| member.datatype.is_some())
                .filter_map(|member| fom.datatype_of(member).err())
                .map(|error| error.0),
        );
    }
    assert!(unread.iter().all(|cause| cause.contains("RPRextendedVariantRecord")), "{unread:#?}");
    // Merging refuses any member or datatype of ours that differs from its namesake.
    let ours = Module::built_in();
    fom.merge(&ours.name, &ours.content).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 16, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_refused_or_keep_their_value(all in prop::collection::vec(prop::collection::vec(0_u8..5, 0..90), 200)) {
        let fom = odd();
        for name in ["Several", "Open", "ArrayOfTrack", "SpatialVariantStruct", "MoveToLocationTaskStruct", "EventIdentifierStruct"] {
            let datatype = fom.datatype(name).unwrap();
            for value in all.iter().filter_map(|bytes| datatype.decode(bytes).ok()) {
                prop_assert_eq!(datatype.decode(&datatype.encode(&value).unwrap()).unwrap(), value);
            }
        }
    }
}
