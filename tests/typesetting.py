"""Compiles tables in a two-column article."""

import re
import subprocess

TROUBLE = re.compile(
    r"^(?:!|Overfull|LaTeX Warning: (?:Float too large|Label .* multiply)).*", re.M
)


def trouble_with(files, folder):
    """What LaTeX complains of. A float that is taller than the page loses its last rows."""
    inputs = "".join(f"Text.\\input{{{file}}}\\clearpage\n" for file in files)
    preamble = "\\documentclass[twocolumn]{article}\\usepackage{booktabs}"
    (folder / "paper.tex").write_text(f"{preamble}\\begin{{document}}\n{inputs}\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "-no-shell-escape", "paper"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "paper.log").read_text(errors="replace")
    assert "\\newlabel{tab:" in (folder / "paper.aux").read_text()
    return TROUBLE.findall(log)
