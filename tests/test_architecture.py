import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import course_lib

PACKAGE = Path(course_lib.__file__).parent
LAYERS = ["maths", "learning", "views", "exercises"]


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)


def test_imports_run_one_way():
    for level, layer in enumerate(LAYERS):
        forbidden = [f"course_lib.{above}" for above in LAYERS[level + 1 :]] + ["torch", "sklearn"]
        forbidden += ["matplotlib", "ipywidgets", "IPython"] * (level < 2)
        found = [name for path in (PACKAGE / layer).rglob("*.py") for name in imports(path)]
        assert found and not [name for name in found if name.startswith(tuple(forbidden))], layer


def test_heavy_libraries_wait_until_they_are_needed():
    code = (
        "import sys, course_lib as cl; cl.plot_activations(cl.psi)._repr_mimebundle_(); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "matplotlib" in loaded and not {"scipy", "pandas", "pooch", "tqdm", "matplotlib.pyplot"} & set(
        loaded
    )
