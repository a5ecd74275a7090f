//! What a federate asks of the RTI, and the answers.

use super::values::{
    Empty, Exception, Handles, Module, Modules, Number, One, Opaque, Text, Values,
};

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct CallRequest {
    #[prost(
        oneof = "Call",
        tags = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 17, 18, 19, 35, 36, 38, 39, 43, \
                45, 47, 49, 50, 51, 56, 57, 60, 61, 62, 63, 64, 65, 68, 69, 71, 72, 89, 90, 91, \
                92, 93, 94, 95, 96, 98, 99, 100, 101, 104, 106, 107, 108, 124, 125, 126, 127, \
                128, 129, 130, 131, 132, 135, 136, 137, 138, 141, 142"
    )]
    pub(crate) call: Option<Call>,
}

/// The calls that we make or serve. Any other decodes to `None`.
#[derive(Clone, PartialEq, prost::Oneof)]
pub(crate) enum Call {
    #[prost(message, tag = "1")]
    Connect(Empty),
    #[prost(message, tag = "2")]
    ConnectWithCredentials(Empty),
    #[prost(message, tag = "3")]
    ConnectWithConfiguration(Empty),
    #[prost(message, tag = "4")]
    ConnectWithBoth(Empty),
    #[prost(message, tag = "5")]
    Disconnect(Empty),
    #[prost(message, tag = "6")]
    Create(CreateWithModule),
    #[prost(message, tag = "7")]
    CreateWithTime(CreateWithModule),
    #[prost(message, tag = "8")]
    CreateWithModules(Create),
    #[prost(message, tag = "9")]
    CreateWithModulesAndTime(Create),
    #[prost(message, tag = "10")]
    CreateWithMim(CreateWithMim),
    #[prost(message, tag = "11")]
    CreateWithMimAndTime(CreateWithMim),
    #[prost(message, tag = "12")]
    Destroy(Text),
    #[prost(message, tag = "15")]
    Join(Join),
    #[prost(message, tag = "16")]
    JoinWithModules(Join),
    #[prost(message, tag = "17")]
    JoinWithName(JoinWithName),
    #[prost(message, tag = "18")]
    JoinWithNameAndModules(JoinWithName),
    #[prost(message, tag = "19")]
    Resign(Number),
    #[prost(message, tag = "35")]
    Publish(Attributes),
    #[prost(message, tag = "36")]
    Unpublish(One),
    #[prost(message, tag = "38")]
    PublishInteraction(One),
    #[prost(message, tag = "39")]
    UnpublishInteraction(One),
    #[prost(message, tag = "43")]
    Subscribe(Attributes),
    #[prost(message, tag = "45")]
    SubscribePassively(Attributes),
    #[prost(message, tag = "47")]
    Unsubscribe(One),
    #[prost(message, tag = "49")]
    SubscribeInteraction(One),
    #[prost(message, tag = "50")]
    SubscribeInteractionPassively(One),
    #[prost(message, tag = "51")]
    UnsubscribeInteraction(One),
    #[prost(message, tag = "56")]
    Reserve(Text),
    #[prost(message, tag = "57")]
    Release(Text),
    #[prost(message, tag = "60")]
    Register(One),
    #[prost(message, tag = "61")]
    RegisterWithName(Named),
    #[prost(message, tag = "62")]
    Update(Message),
    #[prost(message, tag = "63")]
    UpdateWithTime(Message),
    #[prost(message, tag = "64")]
    Send(Message),
    #[prost(message, tag = "65")]
    SendWithTime(Message),
    #[prost(message, tag = "68")]
    Delete(Delete),
    #[prost(message, tag = "69")]
    DeleteWithTime(Delete),
    #[prost(message, tag = "71")]
    RequestUpdate(Attributes),
    #[prost(message, tag = "72")]
    RequestClassUpdate(Attributes),
    #[prost(message, tag = "89")]
    EnableRegulation(One),
    #[prost(message, tag = "90")]
    DisableRegulation(Empty),
    #[prost(message, tag = "91")]
    EnableConstrained(Empty),
    #[prost(message, tag = "92")]
    DisableConstrained(Empty),
    #[prost(message, tag = "93")]
    Advance(One),
    #[prost(message, tag = "94")]
    AdvanceAvailable(One),
    #[prost(message, tag = "95")]
    NextMessage(One),
    #[prost(message, tag = "96")]
    NextMessageAvailable(One),
    #[prost(message, tag = "98")]
    EnableAsynchronous(Empty),
    #[prost(message, tag = "99")]
    DisableAsynchronous(Empty),
    #[prost(message, tag = "100")]
    QueryBound(Empty),
    #[prost(message, tag = "101")]
    QueryTime(Empty),
    #[prost(message, tag = "104")]
    QueryLookahead(Empty),
    #[prost(message, tag = "106")]
    ObjectOrder(AttributeOrder),
    #[prost(message, tag = "107")]
    DefaultOrder(AttributeOrder),
    #[prost(message, tag = "108")]
    InteractionOrder(InteractionOrder),
    #[prost(message, tag = "124")]
    FederateHandle(Text),
    #[prost(message, tag = "125")]
    FederateName(One),
    #[prost(message, tag = "126")]
    ClassHandle(Text),
    #[prost(message, tag = "127")]
    ClassName(One),
    #[prost(message, tag = "128")]
    KnownClass(One),
    #[prost(message, tag = "129")]
    ObjectHandle(Text),
    #[prost(message, tag = "130")]
    ObjectName(One),
    #[prost(message, tag = "131")]
    AttributeHandle(Named),
    #[prost(message, tag = "132")]
    AttributeName(Member),
    #[prost(message, tag = "135")]
    InteractionHandle(Text),
    #[prost(message, tag = "136")]
    InteractionName(One),
    #[prost(message, tag = "137")]
    ParameterHandle(Named),
    #[prost(message, tag = "138")]
    ParameterName(Member),
    #[prost(message, tag = "141")]
    TransportHandle(Text),
    #[prost(message, tag = "142")]
    TransportName(One),
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct CallResponse {
    #[prost(oneof = "Answer", tags = "1, 17, 19, 61, 62, 101, 127, 131, 132, 136, 138")]
    pub(crate) answer: Option<Answer>,
}

/// The answers that a federate reads. The field of an answer is that of its call plus one.
#[derive(Clone, PartialEq, prost::Oneof)]
pub(crate) enum Answer {
    #[prost(message, tag = "1")]
    Exception(Exception),
    #[prost(message, tag = "17")]
    JoinWithModules(Joined),
    #[prost(message, tag = "19")]
    JoinWithNameAndModules(Joined),
    #[prost(message, tag = "61")]
    Register(One),
    #[prost(message, tag = "62")]
    RegisterWithName(One),
    #[prost(message, tag = "101")]
    QueryBound(Queried),
    #[prost(message, tag = "127")]
    ClassHandle(One),
    #[prost(message, tag = "131")]
    ObjectName(Text),
    #[prost(message, tag = "132")]
    AttributeHandle(One),
    #[prost(message, tag = "136")]
    InteractionHandle(One),
    #[prost(message, tag = "138")]
    ParameterHandle(One),
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct CreateWithModule {
    #[prost(string, tag = "1")]
    pub(crate) federation: String,
    #[prost(message, required, tag = "2")]
    pub(crate) module: Module,
    #[prost(string, tag = "3")]
    pub(crate) time: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Create {
    #[prost(string, tag = "1")]
    pub(crate) federation: String,
    #[prost(message, required, tag = "2")]
    pub(crate) modules: Modules,
    #[prost(string, tag = "3")]
    pub(crate) time: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct CreateWithMim {
    #[prost(string, tag = "1")]
    pub(crate) federation: String,
    #[prost(message, required, tag = "2")]
    pub(crate) modules: Modules,
    #[prost(message, required, tag = "3")]
    pub(crate) mim: Module,
    #[prost(string, tag = "4")]
    pub(crate) time: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Join {
    #[prost(string, tag = "1")]
    pub(crate) kind: String,
    #[prost(string, tag = "2")]
    pub(crate) federation: String,
    #[prost(message, required, tag = "3")]
    pub(crate) modules: Modules,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct JoinWithName {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(string, tag = "2")]
    pub(crate) kind: String,
    #[prost(string, tag = "3")]
    pub(crate) federation: String,
    #[prost(message, required, tag = "4")]
    pub(crate) modules: Modules,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Joined {
    #[prost(message, required, tag = "1")]
    pub(crate) result: Membership,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Membership {
    #[prost(message, required, tag = "1")]
    pub(crate) federate: Opaque,
    #[prost(string, tag = "2")]
    pub(crate) time: String,
}

/// Attributes of a class or an object. Only requests for updates have the tag.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Attributes {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) attributes: Handles,
    #[prost(bytes = "vec", tag = "3")]
    pub(crate) tag: Vec<u8>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Named {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(string, tag = "2")]
    pub(crate) name: String,
}

/// An attribute of a class, or a parameter of an interaction.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Member {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) member: Opaque,
}

/// An update of an object, or an interaction.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Message {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) values: Values,
    #[prost(bytes = "vec", tag = "3")]
    pub(crate) tag: Vec<u8>,
    #[prost(message, optional, tag = "4")]
    pub(crate) time: Option<Opaque>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Delete {
    #[prost(message, required, tag = "1")]
    pub(crate) object: Opaque,
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) tag: Vec<u8>,
    #[prost(message, optional, tag = "3")]
    pub(crate) time: Option<Opaque>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct AttributeOrder {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) attributes: Handles,
    #[prost(int32, tag = "3")]
    pub(crate) order: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct InteractionOrder {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(int32, tag = "2")]
    pub(crate) order: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Queried {
    #[prost(message, required, tag = "1")]
    pub(crate) result: Perhaps,
}

/// A time, or a handle for retraction, that may be missing.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Perhaps {
    #[prost(bool, tag = "1")]
    pub(crate) is_valid: bool,
    #[prost(message, optional, tag = "2")]
    pub(crate) value: Option<Opaque>,
}
