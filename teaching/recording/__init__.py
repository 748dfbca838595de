"""Run the lessons and record their pictures, so that a page can show them without a kernel."""
