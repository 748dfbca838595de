"""An exam on paper: the parts that need no computer, with fresh numbers for each student."""

from dataclasses import replace
from pathlib import Path

from .course import Course, save
from .form import as_formula, in_latex
from .keys import FIGURES, answer_from
from .pages import page
from .problems import Part, ProblemSet, load
from .roster import Roster


def on_paper(problem_set: ProblemSet) -> ProblemSet:
    problems = [
        replace(problem, parts=[part for part in problem.parts if part.kind in ("derive", "write")])
        for problem in problem_set.problems
    ]
    return replace(problem_set, problems=[problem for problem in problems if problem.parts])


def shown(code: str, part: Part) -> str:
    """The answer that some code gives, in Markdown."""
    answer = answer_from(code, part)
    if part.symbol:
        return f"$${in_latex(as_formula(answer, part.symbol))}$$"
    return "; ".join(f"{what}: **{number:#.{FIGURES}g}**" for what, number in zip(part.gives, answer))


def write_exam(course: Course, names: list[str], roster: Roster, secret: bytes) -> Path:
    course.enrol(roster)
    sets = [on_paper(load(name)) for name in names]
    variants = [course.deal(f"exam-{each.name}", each, roster, secret) for each in sets]
    papers = []
    for student, full_name in roster.items():
        filled = [each.with_numbers(drawn[student]) for each, drawn in zip(sets, variants)]
        problems = [problem for each in filled for problem in each.problems]
        papers.append((student, full_name, ProblemSet("exam", "", "", problems)))
    numbers = "-".join(name.removeprefix("homework") for name in names)
    folder = course.root / "exams" / f"sets-{numbers}"
    save(folder / "papers.html", page("papers", papers=papers))
    save(folder / "key.html", page("key", papers=papers, shown=shown))
    return folder
