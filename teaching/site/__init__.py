"""The website: the lessons and the manual, through Sphinx."""
