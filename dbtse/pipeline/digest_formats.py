"""A digest as text, Markdown, JSON or an Atom feed. In each, an article's words are only ever words."""

import html
import json
import re
from datetime import UTC, datetime, time
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dbtse.pipeline.digest import Digest, Report, Story

_MARKDOWN = re.compile(r"[\\`*_\[\]#!|~$]|(?<=\w):(?=//)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def as_text(digest: Digest) -> str:
    lines = [_title(digest)]
    for story in digest.stories:
        lines += ["", story.lead.headline]
        lines += [f"  {_credit(story, r)}  {r.link or ''}".rstrip() for r in (story.lead, *story.elsewhere)]
    return "\n".join(lines)


def as_markdown(digest: Digest) -> str:
    def escaped(text: str) -> str:
        return html.escape(_MARKDOWN.sub(r"\\\g<0>", text), quote=False)

    def linked(text: str, report: Report) -> str:
        return f"[{escaped(text)}]({_address(report.link)})" if report.link else escaped(text)

    lines = [f"# {_title(digest)}"]
    for story in digest.stories:
        credits = ", ".join(linked(_credit(story, r), r) for r in (story.lead, *story.elsewhere))
        lines += ["", f"## {linked(story.lead.headline, story.lead)}", "", f"From {credits}"]
    return "\n".join(lines)


def as_json(digest: Digest) -> str:
    def article(report: Report) -> dict[str, Any]:
        fields = {name: value for name, value in report._asdict().items() if name != "opening"}
        return fields | {"title": report.headline, "url": report.link, "summary": report.summary}

    stories = [
        {
            "story_id": s.story_id,
            **article(s.lead),
            "first_source": s.first_source,
            "others": [*map(article, s.others)],
        }
        for s in digest.stories
    ]
    document = {"date": digest.day, "total": digest.total, "stories": stories}
    return json.dumps(document, ensure_ascii=False, indent=2, default=lambda when: when.isoformat())


def as_atom(digest: Digest, address: str | None = None) -> str:
    """`address` is where the feed itself is served."""

    def moment(report: Report) -> datetime:
        return report.published_at or datetime.combine(report.published_on or digest.day, time(), UTC)

    def add(parent: Element, **children: str) -> None:
        for tag, text in children.items():
            SubElement(parent, tag).text = text

    def anchor(story: Story, report: Report) -> str:
        text = html.escape(_credit(story, report))
        return f'<a href="{html.escape(_address(report.link))}">{text}</a>' if report.link else text

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    moments = [max(map(moment, story.reports)) for story in digest.stories]
    latest = max(moments, default=datetime.combine(digest.day, time(), UTC))
    add(feed, id=_urn("digest"), title=_title(digest), updated=latest.isoformat())
    add(SubElement(feed, "author"), name="dbtse")
    if address:
        SubElement(feed, "link", rel="self", href=address)
    for story, updated in zip(digest.stories, moments, strict=True):
        entry, lead = SubElement(feed, "entry"), story.lead
        name = f"story/{story.story_id}" if story.story_id else f"article/{lead.article_id}"
        add(entry, id=_urn(name), title=lead.headline, updated=updated.isoformat())
        add(SubElement(entry, "author"), name=lead.outlet)
        for report in (lead, *story.elsewhere):
            if report.link:
                relation = "alternate" if report is lead else "related"
                SubElement(entry, "link", rel=relation, href=_address(report.link), title=report.outlet)
        credits = ", ".join(anchor(story, report) for report in (lead, *story.elsewhere))
        SubElement(
            entry, "content", type="html"
        ).text = f"<p>{html.escape(lead.summary)}</p><p>From {credits}</p>"
    indent(feed)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("\ufffd", tostring(feed, "unicode"))


def _title(digest: Digest) -> str:
    return f"News of {digest.day}"


def _credit(story: Story, report: Report) -> str:
    is_first = story.first_source is not None and report.source == story.first_source
    notes = {
        "first": is_first,
        "same text": report.copy_of and not is_first,
        "undated": not report.published_on,
    }
    return report.outlet + "".join(f" ({note})" for note, applies in notes.items() if applies)


def _address(link: str) -> str:
    """With no character that could end a link in Markdown or HTML."""
    return quote(link, safe="%/:?#@&=+,;$!*~[]")


def _urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, f"dbtse:{name}").urn
