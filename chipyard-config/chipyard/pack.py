"""Usage: pack.py CORE.v OUT.tar. Lays a core's tile and our Scala out as they go in Chipyard.

The tile's text is that of the Verilog which we verify. Only its modules' names change, since
Chipyard's own Rocket has the same ones.
"""

import io
import re
import sys
import tarfile
from pathlib import Path

TOP = "RocketTile"
PLACES = {
    "chipyard": "generators/chipyard/src/main/scala/securecells",
    "firechip": "generators/firechip/chip/src/main/scala/securecells",
}
RESOURCES = "generators/chipyard/src/main/resources/securecells"

_MODULE = re.compile(r"^module (\w+).*?^endmodule\n", re.MULTILINE | re.DOTALL)
_INSTANCE = re.compile(r"^(  )(\w+)(?= (?:#\(.*\) )?\w+ \()", re.MULTILINE)


def tile(verilog: str, name: str) -> str:
    modules = {found[1]: found[0] for found in _MODULE.finditer(verilog)}
    wanted = [TOP]
    for module in wanted:  # It grows as we go.
        used = (found[2] for found in _INSTANCE.finditer(modules[module]))
        wanted += [one for one in dict.fromkeys(used) if one in modules and one not in wanted]

    def renamed(found: re.Match[str]) -> str:
        return f"{found[1]}{name}_{found[2]}" if found[2] in modules else found[0]

    texts = (_INSTANCE.sub(renamed, modules[module]) for module in reversed(wanted))
    return "".join(text.replace("module ", f"module {name}_", 1) for text in texts)


def main(core: Path, out: Path) -> None:
    here, name = Path(__file__).parent, f"verified_{core.stem.replace('-', '_')}"
    wrapper = (here / "tile.v").read_text().partition("module ")[2].replace("NAME", name)
    files = {f"{RESOURCES}/{name}.v": f"{tile(core.read_text(), name)}module {wrapper}"}
    for folder, place in PLACES.items():
        files |= {f"{place}/{f.name}": f.read_text() for f in sorted((here / folder).iterdir())}
    with tarfile.open(out, "w") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
