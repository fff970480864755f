"""Writing and reading a tree of a few files."""

from harness.support.files import files_under


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def contents(root):
    files = (file for file in files_under(root) if file.name != ".index.json")
    return {str(file.relative_to(root)): file.read_text() for file in files}
