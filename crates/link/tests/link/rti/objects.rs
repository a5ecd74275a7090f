//! Federation, declaration and object management.

use super::*;

#[test]
fn subscribers_see_the_nearest_class_and_only_what_it_has() {
    let rti = rti();
    let [mut owner, mut early] = ["owner", "early"].map(|name| Member::of(&rti, name));
    let federate = &mut owner.federate;
    let (cart, haul) =
        (federate.class("Thing.Cart").unwrap(), federate.interaction("Task.Haul").unwrap());
    let (load, cargo) =
        (federate.attribute(cart, "Load").unwrap(), federate.parameter(haul, "Cargo").unwrap());
    federate.publish(cart, &[owner.place, load]).unwrap();
    federate.publish_interaction(haul).unwrap();
    let object = federate.register(cart, Some("c1")).unwrap();

    let mut late = Member::of(&rti, "late");
    federate.update(object, &[(owner.place, "here"), (load, "hay")], &[], None).unwrap();
    federate.update(object, &[(load, "straw")], &[], None).unwrap();
    federate.send(haul, &[(owner.goal, "barn"), (cargo, "hay")], &[], None).unwrap();
    federate.delete(object, None).unwrap();
    assert_eq!(owner.news(), NOTHING);
    for member in [&mut early, &mut late] {
        assert_eq!(member.news(), ["discover c1", "reflect here", "receive barn", "remove"]);
    }
}

#[test]
fn a_request_for_an_update_reaches_the_owner_or_nobody() {
    let rti = rti();
    let [mut owner, mut asker] = ["owner", "asker"].map(|name| Member::of(&rti, name));
    let object = owner.register("t1");
    asker.federate.request_update(object, &[asker.place]).unwrap();
    asker.federate.request_class_update(asker.thing, &[asker.place, asker.label]).unwrap();
    assert_eq!(asker.federate.object_name(object).unwrap(), "t1");
    assert_eq!(owner.news(), ["provide 1", "provide 2"]);

    owner.federate.resign().unwrap();
    asker.federate.request_update(object, &[asker.place]).unwrap();
    assert_eq!(asker.news(), ["discover t1", "remove"]);
}

#[test]
fn federations_on_one_rti_know_nothing_of_each_other() {
    let rti = rti();
    let options = ConnectOptions::new(rti.address());
    let [mut a, mut b, mut other] = [("one", "a"), ("one", "b"), ("two", "a")]
        .map(|(federation, name)| Member::join(&options, federation, name, TimeType::Float));
    a.register("t1");
    other.register("t1");
    a.order("go", None);
    assert_eq!((a.news(), other.news()), (vec![], vec![]));
    assert_eq!(b.news(), ["discover t1", "receive go"]);
    assert!(!b.federate.destroy("two").unwrap());
    drop(other);
    assert!(b.federate.create("two", &[], TimeType::Float).unwrap(), "its creator destroyed it");
}

#[test]
fn mistakes_raise_the_standard_exceptions_and_the_session_goes_on() {
    let rti = rti();
    let [mut owner, mut other] = ["owner", "other"].map(|name| Member::of(&rti, name));
    let mut outsider = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
    raises("FederateNotExecutionMember", outsider.class("Thing"));
    raises("FederationExecutionDoesNotExist", outsider.join("none", "", &[]));
    raises("FederateNameAlreadyInUse", outsider.join("test", "owner", &[]));
    raises("ErrorReadingFOM", outsider.join("test", "", &[module("bad.xml", "<a>")]));
    raises("ErrorReadingMIM", outsider.create("new", &[module("my-MIM.xml", "")], TimeType::Float));
    let clash = module("clash.xml", &FOM.replace("HLAfloat64BE", "HLAoctet"));
    raises("InconsistentFOM", outsider.join("test", "", &[clash]));

    let object = owner.register("t1");
    let cart = other.federate.class("Thing.Cart").unwrap();
    let load = other.federate.attribute(cart, "Load").unwrap();
    raises("FederateAlreadyExecutionMember", other.federate.join("test", "again", &[]));
    raises("NameNotFound", other.federate.class("Tank"));
    raises("AttributeNotDefined", other.federate.publish(other.thing, &[load]));
    raises("ObjectClassNotPublished", other.federate.register(cart, None));
    raises("ObjectInstanceNameInUse", other.federate.register(other.thing, Some("t1")));
    raises("IllegalName", other.federate.register(other.thing, Some("HLAthing")));
    other.put(object, "stolen", None);
    raises("AttributeNotOwned", other.federate.sync());
    other.federate.delete(object, None).unwrap();
    raises("DeletePrivilegeNotHeld", other.federate.sync());

    other.order("still here", None);
    assert_eq!(owner.next(), "receive still here");
}

#[test]
fn a_module_added_on_joining_leaves_handles_valid() {
    let rti = rti();
    let mut first = Member::of(&rti, "first");
    let mut second = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
    second.join("test", "", &[module("more.xml", &FOM.replace("Cart", "Barrow"))]).unwrap();
    let barrow = second.class("Thing.Barrow").unwrap();
    let place = second.attribute(barrow, "Place").unwrap();
    second.publish(barrow, &[place]).unwrap();
    let object = second.register(barrow, Some("b1")).unwrap();
    second.update(object, &[(place, "shed")], &[], None).unwrap();
    assert_eq!([first.next(), first.next()], ["discover b1", "reflect shed"]);
}

#[test]
#[ignore = "needs the public data sets"]
fn the_rti_loads_the_real_fom() {
    let folder = std::path::PathBuf::from(std::env::var_os("DRILLMASTER_DATA").unwrap());
    let modules = ["NETN-Merged-With-RPR.xml", "NETN-MIM.xml"].map(|name| FomModule {
        name: name.into(),
        content: std::fs::read(folder.join("fom").join(name)).unwrap(),
    });
    let rti = rti();
    for name in ["creator", "joiner"] {
        let mut federate = Federate::connect(&ConnectOptions::new(rti.address())).unwrap();
        assert_eq!(federate.create("netn", &modules, TimeType::Float).unwrap(), name == "creator");
        federate.join("netn", name, &modules).unwrap();
        let human = federate.class("BaseEntity.PhysicalEntity.Lifeform.Human").unwrap();
        let attributes = ["UniqueId", "Spatial", "StanceCode"];
        let attributes = attributes.map(|name| federate.attribute(human, name).unwrap());
        federate.subscribe(human, &attributes).unwrap();
        let task = federate.interaction("SMC_EntityControl.Task.MoveToLocation").unwrap();
        federate.parameter(task, "TaskParameters").unwrap();
    }
}
