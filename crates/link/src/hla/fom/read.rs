//! The XML of a FOM module. The 2010 and 2025 editions differ in nothing that is read here.

use roxmltree::{Document, Node};

use super::definitions::Definition;
use super::{Basic, ClassId, Classes, Fom, FomError, Kind, Member, Order, Transportation};

/// Bytes in one module. RPR and NETN together have 2 million.
const LARGEST: usize = 32 << 20;
/// Levels of XML elements. The parser recurses, and real modules have about 12.
const DEEPEST: usize = 64;

pub(super) fn module(fom: &mut Fom, name: &str, content: &[u8]) -> Result<(), FomError> {
    let refuse =
        |line, message| FomError { module: name.to_owned(), line, message, is_conflict: false };
    if content.len() > LARGEST {
        return Err(refuse(1, format!("a FOM module may have {} MB; split it", LARGEST >> 20)));
    }
    let text = text_of(content);
    if nests_too_deep(&text) {
        return Err(refuse(1, format!("the XML nests more than {DEEPEST} deep; export it again")));
    }
    let document = Document::parse(&text).map_err(|error| {
        let fix = "export the module again, in the format of IEEE 1516.2-2010 or -2025";
        refuse(error.pos().row, format!("the XML cannot be read: {error}; {fix}"))
    })?;
    let (reader, root) = (Reader { module: name }, document.root_element());
    if root.tag_name().name() != "objectModel" {
        let found = root.tag_name().name();
        return Err(reader.error(root, format!("a FOM starts with `objectModel`, not `{found}`")));
    }
    for (section, tags, classes) in [
        ("objects", ["objectClass", "attribute"], &mut fom.objects),
        ("interactions", ["interactionClass", "parameter"], &mut fom.interactions),
    ] {
        for node in children(root, section).flat_map(|section| children(section, tags[0])) {
            reader.class(node, None, tags, classes)?;
        }
    }
    let groups = children(root, "dataTypes").flat_map(|node| node.children());
    for node in groups.flat_map(|group| group.children()).filter(Node::is_element) {
        let Some(definition) = reader.definition(node)? else { continue };
        let name = reader.required(node, "name")?;
        if !fom.definitions.add(name, definition) {
            return Err(reader.conflict(node, &format!("the datatype `{name}`")));
        }
    }
    Ok(())
}

/// Editors save modules as UTF-8, UTF-16 or Latin-1. Names are ASCII in all of them.
fn text_of(content: &[u8]) -> String {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match content {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    // Blank lines before the declaration are common, and not well-formed.
    match text.split_once("<?xml ") {
        Some((before, after)) if before.trim().is_empty() => format!("<?xml {before}{after}"),
        _ => text,
    }
}

fn nests_too_deep(text: &str) -> bool {
    let (mut depth, mut rest) = (0_usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((_, end)) = skipped.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag.split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let end = tag.find(|letter| {
            match quote {
                None if letter == '"' || letter == '\'' => quote = Some(letter),
                Some(open) if letter == open => quote = None,
                _ => {}
            }
            quote.is_none() && letter == '>'
        });
        let (inside, after) = tag.split_at(end.unwrap_or(tag.len()));
        match inside.starts_with('/') {
            true => depth = depth.saturating_sub(1),
            false => depth += usize::from(!inside.ends_with('/')),
        }
        if depth > DEEPEST {
            return true;
        }
        rest = after;
    }
    false
}

fn children<'a, 'x>(node: Node<'a, 'x>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn text<'a>(node: Node<'a, '_>, tag: &'a str) -> Option<&'a str> {
    Some(children(node, tag).next()?.text()?.trim()).filter(|text| !text.is_empty())
}

/// The text of a child, unless it says that it does not apply.
fn stated(node: Node<'_, '_>, tag: &str) -> Option<String> {
    text(node, tag).filter(|text| *text != "NA").map(str::to_owned)
}

fn delivery(node: Node<'_, '_>) -> (Order, Transportation) {
    let says = |tag, word| text(node, tag).is_some_and(|text| text.eq_ignore_ascii_case(word));
    let order = if says("order", "TimeStamp") { Order::Timestamp } else { Order::Receive };
    match says("transportation", "HLAbestEffort") {
        true => (order, Transportation::BestEffort),
        false => (order, Transportation::Reliable),
    }
}

struct Reader<'a> {
    module: &'a str,
}

impl Reader<'_> {
    fn error(&self, node: Node<'_, '_>, message: String) -> FomError {
        let line = node.document().text_pos_at(node.range().start).row;
        FomError { module: self.module.to_owned(), line, message, is_conflict: false }
    }

    fn conflict(&self, node: Node<'_, '_>, what: &str) -> FomError {
        let message =
            format!("{what} is already defined differently; make the two agree, or rename one");
        FomError { is_conflict: true, ..self.error(node, message) }
    }

    fn required<'a>(&self, node: Node<'a, '_>, tag: &'a str) -> Result<&'a str, FomError> {
        text(node, tag).ok_or_else(|| {
            let fix = match node.has_attribute(tag) {
                true => "this is the format of 2000; export it in that of 2010 or 2025",
                false => "add it",
            };
            self.error(node, format!("this `{}` has no `<{tag}>`; {fix}", node.tag_name().name()))
        })
    }

    fn class(
        &self,
        node: Node<'_, '_>,
        parent: Option<ClassId>,
        tags @ [class_tag, member_tag]: [&str; 2],
        classes: &mut Classes,
    ) -> Result<(), FomError> {
        let name = self.required(node, "name")?;
        let above = classes.class_mut(parent.unwrap_or(ClassId::ROOT)).name.clone();
        let class = match parent {
            Some(_) => classes.add_class(format!("{above}.{name}"), parent),
            None if name == above => ClassId::ROOT,
            None => return Err(self.error(node, format!("`{name}` must lie inside `{above}`"))),
        };
        let known = classes.class_mut(class);
        if !known.is_defined && text(node, "order").is_some() {
            (known.order, known.transportation) = delivery(node);
            known.is_defined = true;
        }
        for child in children(node, member_tag) {
            let (member, datatype) = (self.required(child, "name")?, stated(child, "dataType"));
            let known = classes.find_member(class, member).and_then(|id| classes.member(id));
            match known.map(|known| &known.datatype) {
                Some(known) if known.is_some() && datatype.is_some() && *known != datatype => {
                    return Err(self.conflict(child, &format!("`{member}` of `{name}`")));
                }
                Some(_) => {}
                None => {
                    let ((order, transportation), name) = (delivery(child), member.to_owned());
                    classes.add_member(Member { name, class, datatype, order, transportation });
                }
            }
        }
        children(node, class_tag)
            .try_for_each(|child| self.class(child, Some(class), tags, classes))
    }

    fn definition(&self, node: Node<'_, '_>) -> Result<Option<Definition>, FomError> {
        let owned = |node, tag| self.required(node, tag).map(str::to_owned);
        let encoding = |usual: &str| text(node, "encoding").unwrap_or(usual).to_owned();
        // A module may name a datatype that another defines.
        if node.children().filter(Node::is_element).all(|child| child.tag_name().name() == "name") {
            return Ok(None);
        }
        Ok(Some(match node.tag_name().name() {
            "basicData" => Definition::Basic(basic(node)),
            "simpleData" | "referenceData" | "referenceDataType" => Definition::Simple {
                representation: owned(node, "representation")?,
                units: stated(node, "units"),
            },
            "enumeratedData" => Definition::Enumerated {
                representation: owned(node, "representation")?,
                enumerators: (children(node, "enumerator"))
                    .map(|it| Ok((owned(it, "name")?, owned(it, "value")?)))
                    .collect::<Result<_, _>>()?,
            },
            "arrayData" => Definition::Array {
                element: owned(node, "dataType")?,
                cardinality: text(node, "cardinality").unwrap_or("Dynamic").to_owned(),
                encoding: encoding("HLAvariableArray"),
            },
            "fixedRecordData" => Definition::Record {
                fields: (children(node, "field"))
                    .map(|it| Ok((owned(it, "name")?, owned(it, "dataType")?)))
                    .collect::<Result<_, _>>()?,
                encoding: encoding("HLAfixedRecord"),
            },
            "variantRecordData" => Definition::Variant {
                discriminant: (owned(node, "discriminant")?, owned(node, "dataType")?),
                alternatives: (children(node, "alternative"))
                    .map(|it| {
                        let field = stated(it, "name").zip(stated(it, "dataType"));
                        Ok((owned(it, "enumerator")?, field))
                    })
                    .collect::<Result<_, _>>()?,
                encoding: encoding("HLAvariantRecord"),
            },
            _ => return Ok(None),
        }))
    }
}

/// A FOM says only in prose what kind of number a representation holds.
fn basic(node: Node<'_, '_>) -> Option<Basic> {
    let prose =
        ["name", "interpretation", "encoding"].map(|tag| text(node, tag).unwrap_or_default());
    let prose = prose.join(" ").to_lowercase();
    let kind = match () {
        () if prose.contains("float") => Kind::Float,
        () if prose.contains("unsigned") || prose.contains("octet") => Kind::Unsigned,
        () => Kind::Signed,
    };
    let bytes = match (text(node, "size")?, kind) {
        ("8", Kind::Signed | Kind::Unsigned) => 1,
        ("16", Kind::Signed | Kind::Unsigned) => 2,
        ("32", _) => 4,
        ("64", _) => 8,
        _ => return None,
    };
    let is_little_endian = text(node, "endian").is_some_and(|it| it.eq_ignore_ascii_case("little"));
    Some(Basic { kind, bytes, is_little_endian })
}
