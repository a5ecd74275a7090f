"""Compares the supported Rust API, as rustdoc shows it, with `rust-api.txt`.

Run `cargo doc --no-deps --lib -p drillmaster -p drillmaster-runtime` first, and give the folder
that it wrote. With DRILLMASTER_RENEW=1 this writes the file instead.
"""

import html
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CRATES = ["drillmaster", "drillmaster_runtime"]
PROMISED = Path(__file__).with_name("rust-api.txt")
# What follows these is implied by the rest, or is not the item's own.
OTHERS = re.compile(r'<h2 id="(?:blanket-implementations|deref-methods|implementors|foreign-impls)')
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
# Implementations, and the methods that belong to no trait.
MEMBER = re.compile(
    r'<h3 class="code-header">(.*?)</h3>|<h4 class="code-header">(pub .*?)</h4>', re.DOTALL
)
# Auto traits that users do not rely on, some of which come and go with the compiler.
UNPROMISED = re.compile(r"\b(Freeze|\w*Unpin|\w*UnwindSafe|StructuralPartialEq) for ")


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>|<a [^>]*tooltip.*?</a>", "", markup)
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div")))
    return re.sub(r",? \)", ")", " ".join(text.split()).replace("( ", "("))


def promises(docs: Path, crate: str) -> Iterator[str]:
    index = (docs / crate / "all.html").read_text(encoding="utf-8")
    for page, name in re.findall(r'<li><a href="([^"#]+\.html)">([^<]+)</a>', index):
        # `drillmaster::runtime` is the other crate again.
        if name.startswith("runtime::"):
            continue
        text = OTHERS.split((docs / crate / page).read_text(encoding="utf-8"))[0]
        members = [implementation or method for implementation, method in MEMBER.findall(text)]
        for line in map(plain, DECLARATION.findall(text) + members):
            if not UNPROMISED.search(line) and not re.fullmatch(r"impl(?!.* for ).*", line):
                yield f"{crate}::{name}: {line}"


def main() -> int:
    found = {line for crate in CRATES for line in promises(Path(sys.argv[1]), crate)}
    if "DRILLMASTER_RENEW" in os.environ:
        PROMISED.write_text("".join(f"{line}\n" for line in sorted(found)), encoding="utf-8")
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    for line in sorted(promised - found):
        print(f"gone, which breaks users' code: {line}")
    for line in sorted(found - promised):
        print(f"new, to be promised with DRILLMASTER_RENEW=1: {line}")
    return int(found != promised)


if __name__ == "__main__":
    sys.exit(main())
