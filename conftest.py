import os
import re
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from jupyter_client import KernelManager
from nbformat.v4 import new_code_cell
from nbval.kernel import RunningKernel
from nbval.plugin import IPyNbCell, IPyNbFile

from course_lib.lab.language import GPT2_FILES, already_fetched

ROOT = Path(__file__).parent
# Each argument of a finding is the lesson's variable of that name.
_CALL = """
import inspect as _inspect, runpy as _runpy
_finding = _runpy.run_path({file!r})[{name!r}]
_finding(*[globals()[name] for name in _inspect.signature(_finding).parameters])
"""

_next_message = RunningKernel.get_message


def _next_message_or_failure(kernel, stream, timeout=None):
    """nbval looks for errors among a cell's outputs. A usage error, such as an unknown magic, leaves none there."""
    message = _next_message(kernel, stream, timeout)
    if message["msg_type"] == "execute_reply" and message["content"].get("ename") == "UsageError":
        pytest.fail(f"UsageError: {message['content']['evalue']}", pytrace=False)
    return message


RunningKernel.get_message = _next_message_or_failure


_cells = IPyNbFile.collect


def _cells_and_findings(lesson):
    """After a lesson's cells, its kernel runs each function of tests/findings/lessonNN.py."""
    yield from _cells(lesson)
    findings = ROOT / "tests" / "findings" / f"lesson{lesson.path.name[:2]}.py"
    if lesson.path.parent != ROOT / "notebooks" or not findings.exists():
        return
    source = findings.read_text(encoding="utf-8")
    names = re.findall(r"^def ([a-z]\w*)", source, re.MULTILINE)
    checks = [(findings, name) for name in names] + [(findings.with_name("every_lesson.py"), "controls_work")]
    for number, (file, name) in enumerate(checks, len(lesson.nb.cells)):
        cell = new_code_cell(_CALL.format(file=str(file), name=name))
        options = defaultdict(bool)  # no outputs to compare
        check = IPyNbCell.from_parent(lesson, name=name, cell_num=number, cell=cell, options=options)
        if f"@pytest.mark.slow\ndef {name}(" in source:
            check.add_marker(pytest.mark.slow)
        yield check


IPyNbFile.collect = _cells_and_findings


def pytest_addoption(parser):
    parser.addoption(
        "--everything", action="store_true", help="run the slow tests too, and fail instead of skipping"
    )


def _needs_the_model(item):
    """Lesson 17's cells and findings, the tests that run that lesson, and those that are marked `model`."""
    runs_a_lesson = isinstance(item, IPyNbCell) or item.get_closest_marker("runs_lesson")
    return item.get_closest_marker("model") or (runs_a_lesson and "17_inside" in item.nodeid)


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    has_the_model = all(map(already_fetched, GPT2_FILES))
    for item in items:
        if isinstance(item, IPyNbCell):  # a lesson's cells share one kernel
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        if item.get_closest_marker("slow") and not config.getoption("--everything"):
            item.add_marker(pytest.mark.skip(reason="slow: pass --everything to run it"))
        if _needs_the_model(item) and not has_the_model:
            reason = "lesson 17 needs a model of 354 MB, and the tests download nothing: run that lesson once"
            item.add_marker(pytest.mark.skip(reason=reason))


def _forbid_skips(report, config):
    if report.skipped and config.getoption("--everything"):
        report.outcome, report.longrepr = "failed", f"--everything allows no skips: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _forbid_skips((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _forbid_skips((yield), collector.config)


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="PyTorch is not installed: pip install -e '.[dev]'")


@pytest.fixture
def false_start(monkeypatch):
    """The first kernel ends at once, as it does when its port is taken. Gives the list of commands started."""
    commands = []
    usual = KernelManager.format_kernel_cmd

    def command(manager, **options):
        commands.append(usual(manager, **options) if commands else [sys.executable, "-c", ""])
        return commands[-1]

    monkeypatch.setattr(KernelManager, "format_kernel_cmd", command)
    return commands


@pytest.fixture
def clean_environment():
    """For child Pythons that must not see this checkout or this run's coverage."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "COV"))}
