"""Sphinx's settings."""

from typing import Any

from docutils import nodes

project = html_title = "Activation functions"
language = "en"
extensions = ["myst_nb", "sphinx.ext.githubpages"]

nb_execution_mode = "off"  # the recorder has run the lessons
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_update_mathjax = False
smartquotes = False
highlight_language = "none"  # a block that names no language is a command

html_theme = "furo"
html_favicon = "../web/static/icon.svg"
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-high-contrast-dark"
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {f"color-brand-{use}": "#0060a8" for use in ("primary", "content", "visited")},
    "dark_css_variables": {f"color-brand-{use}": "#7cc0f4" for use in ("primary", "content", "visited")},
}
html_css_files = ["katex/dist/katex.min.css", "recording.css", "site.css"]
html_js_files = ["katex/dist/katex.min.js", "mathematics.js", "recording.js", "site.js"]
html_copy_source = html_show_copyright = html_use_index = False
html_math_renderer = "katex"


def _visit_mathematics(writer: Any, node: Any) -> None:
    tag = "span" if isinstance(node, nodes.math) else "div"
    writer.body.append(f'<{tag} class="math">{writer.encode(node.astext())}</{tag}>')
    raise nodes.SkipNode


def _give_captions_a_level(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Sphinx calls the navigation's captions headings, and omits the level that a screen reader needs."""
    navigation = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = navigation.replace('role="heading"', 'role="heading" aria-level="2"')


def setup(app: Any) -> None:
    app.connect("html-page-context", _give_captions_a_level, priority=900)  # after the theme's own handler
    # Mathematics is left for mathematics.js. Sphinx would otherwise load MathJax from another host.
    app.add_html_math_renderer("katex", (_visit_mathematics, None), (_visit_mathematics, None))
