"""Compares the supported Rust API, as rustdoc shows it, with `rust-api.txt`.

It also fails if a signature mentions a type that users cannot name, and if anything but the module
`unsupported` is hidden from rustdoc.

Run `cargo doc --no-deps --lib -p drillmaster -p drillmaster-runtime` first, and give the folder
that it wrote. With DRILLMASTER_RENEW=1 this writes the file instead.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
CRATES = {"drillmaster": HERE.parents[1], "drillmaster_runtime": HERE.parents[2] / "runtime"}
PROMISED = HERE / "rust-api.txt"
# What follows these is implied by the rest, or is not the item's own.
OTHERS = re.compile(
    r'<h2 id="(?:aliased-type|blanket-implementations|deref-methods|implementors|foreign-impls)'
)
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
# Implementations, and the methods that belong to no trait.
MEMBER = re.compile(
    r'<h3 class="code-header">(impl.*?)</h3>|<h4 class="code-header">((?:pub|type) .*?)</h4>',
    re.DOTALL,
)
# Auto traits that users do not rely on, some of which come and go with the compiler.
UNPROMISED = re.compile(r"\b(Freeze|\w*Unpin|\w*UnwindSafe|StructuralPartialEq) for ")
# A link has a title such as "struct alloc::string::String", which names the crate.
LINK = re.compile(r'<a [^>]*title="\w+ (\w+)::[^>]*>.*?</a>')
NAMEABLE = {"alloc", "core", "std", "serde", "serde_core", "serde_json", *CRATES}
# Conversions of inner crates' errors are hidden too: `?` needs them, and users cannot name them.
HIDDEN = re.compile(
    r"doc\(hidden\)(?!\]\s*(?:pub mod unsupported;|impl From<(?:Error> for|\w+> for Error\b)))"
)


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>|<a [^>]*tooltip.*?</a>", "", markup)
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div")))
    return re.sub(r",? \)", ")", " ".join(text.split()).replace("( ", "("))


def unnameable(markup: str, variants: list[str]) -> set[str]:
    """The types in a signature that rustdoc has not linked to a page that users have."""
    text = plain(LINK.sub(lambda link: " " if link[1] in NAMEABLE else link[0], markup))
    declared = r"\b(?:struct|enum|trait|type|const) \w+|\w+ = |// (?:Required|Provided)"
    text = re.sub(declared, "", text)
    for variant in variants:
        text = re.sub(rf"([{{,]) {variant}\b", r"\1", text, count=1)
    return set(re.findall(r"\b[A-Z]\w+", text)) - {"Self"}


def promises(docs: Path, crate: str) -> Iterator[tuple[str, set[str]]]:
    """Each line of the snapshot, with the types in it that users cannot name."""
    index = (docs / crate / "all.html").read_text(encoding="utf-8")
    for page, name in re.findall(r'<li><a href="([^"#]+\.html)">([^<]+)</a>', index):
        # `drillmaster::runtime` is the other crate again.
        if name.startswith("runtime::"):
            continue
        text = OTHERS.split((docs / crate / page).read_text(encoding="utf-8"))[0]
        variants = re.findall(r'id="variant\.(\w+)"', text)
        members = [implementation or method for implementation, method in MEMBER.findall(text)]
        for markup in DECLARATION.findall(text) + members:
            line = plain(markup)
            if not UNPROMISED.search(line) and not re.fullmatch(r"impl(?!.* for ).*", line):
                yield f"{crate}::{name}: {line}", unnameable(markup, variants)


def leaks_of_a_leaky_crate() -> set[str]:
    """The search rests on rustdoc's markup, so it is first tried where the answer is known."""
    inner = (
        "pub struct Kept; pub struct Field; pub struct Same; pub struct Held; pub trait Bound {}"
    )
    outer = """
        pub use inner::Kept;
        pub struct Same { pub field: inner::Field }
        pub enum Choice { Fine(Kept), Held(inner::Held) }
        impl Same { pub fn get(_: Vec<inner::Same>, _: impl inner::Bound) -> Kept { Kept } }
        #[doc(hidden)] pub mod unsupported { pub struct Secret; }
        pub fn secret() -> Option<unsupported::Secret> { None }
    """
    commands = [
        ("rustc --crate-name inner --emit metadata", inner),
        ("rustdoc --crate-name drillmaster --extern inner=libinner.rmeta", outer),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for command, source in commands:
            words = [*command.split(), "--edition", "2024", "--crate-type", "lib", "-"]
            subprocess.run(words, input=source, text=True, cwd=scratch, check=True)
        return {it for _, leaks in promises(Path(scratch, "doc"), "drillmaster") for it in leaks}


def faults(found: dict[str, set[str]]) -> Iterator[str]:
    if (leaks := leaks_of_a_leaky_crate()) != {"Field", "Same", "Held", "Bound", "Secret"}:
        yield f"this script misreads rustdoc: in its own example it finds {sorted(leaks)}"
    for line, names in sorted(found.items()):
        if names:
            yield f"users cannot name {', '.join(sorted(names))}: {line}"
    for source in sorted(it for folder in CRATES.values() for it in folder.glob("src/**/*.rs")):
        if HIDDEN.search(source.read_text(encoding="utf-8")):
            yield f"{source} hides an item; export it from `unsupported` instead"
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    for line in sorted(promised - found.keys()):
        yield f"gone, which breaks users' code: {line}"
    for line in sorted(found.keys() - promised):
        yield f"new, to be promised with DRILLMASTER_RENEW=1: {line}"


def main() -> int:
    found = dict(it for crate in CRATES for it in promises(Path(sys.argv[1]), crate))
    if "DRILLMASTER_RENEW" in os.environ:
        PROMISED.write_text("".join(f"{line}\n" for line in sorted(found)), encoding="utf-8")
    complaints = list(faults(found))
    print(*complaints, sep="\n", end="\n" if complaints else "")
    return int(bool(complaints))


if __name__ == "__main__":
    sys.exit(main())
