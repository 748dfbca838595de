"""Homework with different numbers for each student, marked through nbgrader. See docs/homework.md."""
