"""Reads the page of --report, without a browser."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    @property
    def text(self):
        return "".join(c if isinstance(c, str) else c.text for c in self.children)

    def walk(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.walk()

    def all(self, selector):
        """By `tag`, `.class` or `tag.class`."""
        tag, _, name = selector.partition(".")
        return [
            one
            for one in self.walk()
            if tag in ("", one.tag) and name in ("", *one.attributes.get("class", "").split())
        ]

    def one(self, selector):
        (found,) = self.all(selector)
        return found

    def texts(self, selector):
        return [one.text for one in self.all(selector)]

    @property
    def cells(self):
        return [row.texts("td") for row in self.all("tr")[1:]]

    @property
    def points(self):
        """Where the pieces of a path start or lead."""
        pairs = re.findall(r"[ML]([\d.]+) ([\d.]+)", self.attributes["d"])
        return [(float(x), float(y)) for x, y in pairs]


class Parser(HTMLParser):
    """Strict: each element is closed, in order."""

    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, dict(attrs))
        self.open[-1].children.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def read_page(path="r.html"):
    parser = Parser()
    parser.feed(Path(path).read_text(encoding="utf-8"))
    (root,) = parser.open
    for one in root.walk():
        for name in {"d", "x", "y", "width", "viewbox", "style"} & one.attributes.keys():
            assert not re.search("nan|inf", one.attributes[name]), one
    return root.one("html")
