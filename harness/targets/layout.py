"""Where programs' products and files go on a guest or on another machine."""

from pathlib import Path

from harness.build.programs import Programs
from harness.model.program import Program


class Layout:
    def __init__(self, programs: Programs, root: str) -> None:
        """`root` is a folder there, and each name is relative to it."""
        self.programs = programs
        self.root = root
        self.directories = {path: f"work/{n}" for n, path in enumerate(programs.files)}
        self.bins = {recipe: f"bin/{n}" for n, recipe in enumerate(programs.built)}
        binaries = enumerate(programs.upstream.binaries)
        self.binaries = {path: f"upstream/{n}/{path.name}" for n, path in binaries}

    def files(self) -> dict[str, Path]:
        files = {}
        for recipe, folder in self.bins.items():
            for product in recipe.products:
                files[f"{folder}/{product}"] = self.programs.bin_of(recipe) / product
        for directory, paths in self.programs.files.items():
            for path in sorted(paths):
                files[f"{self.directories[directory]}/{path.relative_to(directory)}"] = path
        return files | {name: path for path, name in self.binaries.items()}

    def environment(self, program: Program, seed: int, usual_path: str) -> dict[str, str]:
        env = {"PATH": usual_path, "HARNESS_SEED": str(seed), **program.env}
        own_bins = [f"{self.root}/{self.bins[recipe]}" for recipe in program.build]
        env["PATH"] = ":".join([*own_bins, env["PATH"]])
        binary = self.programs.upstream.binary_of(program)
        if binary:
            env["BINARY"] = f"{self.root}/{self.binaries[binary]}"
        return env
