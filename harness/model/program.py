"""What a target runs. Workloads and checks are both programs."""

from pathlib import Path
from typing import Annotated

from harness.model.fields import (
    Command,
    ExistingPath,
    Name,
    OneOrMany,
    Packages,
    Paths,
    Record,
    Seconds,
    Texts,
    Variable,
)


class Recipe(Record):
    """A build that the cache runs, in a copy of its inputs. Its products go on the PATH."""

    name: Name
    description: str = ""
    inputs: Paths = ()
    tools: Texts = ()
    packages: Packages = ()
    command: Command
    products: Annotated[tuple[Name, ...], OneOrMany]
    timeout: Seconds = 3600


class Program(Record):
    command: Command
    directory: ExistingPath = Path()
    files: Texts = ()
    env: dict[Variable, str] = {}
    build: Annotated[tuple[Recipe, ...], OneOrMany] = ()
    packages: Packages = ()
    timeout: Seconds = 600
