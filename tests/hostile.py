"""Articles whose every field would run a script if a page took it for markup."""

from selectolax.lexbor import LexborHTMLParser

TITLE = '</title><script>alert(1)</script><img src=x onerror="alert(2)"> Zeppelin lands on Monday'
OUTLET = '"><svg onload=alert(3)>$x^$'
ARTICLES = [
    {
        "id": f"hostile-{number}",
        "source": OUTLET + "!" * number,
        "url": url,
        "published_at": day,
        "topic": "<iframe src=javascript:alert(4)>",
        "language": "en",
        "title": TITLE,
        "body": f"A zeppelin <script>alert(5)</script> moored at the aerodrome on Monday. ]]> \x1b {number}",
    }
    for number, (url, day) in enumerate(
        [
            ("javascript:alert(6)", "2024-01-15"),
            (" JavaScript:alert(7)//https://news.example/", "2024-01-15"),
            ('https://news.example/"onfocus="alert(8)', "2024-01-15"),
            ("data:text/html,<script>alert(9)</script>", None),
        ]
    )
]


def live_markup(html):
    """Whatever in a page could run or fetch something."""
    found = []
    for node in LexborHTMLParser(html).css("*"):
        link = node.attributes.get("href") or "/"
        if (
            node.tag in ("script", "img", "iframe")
            or any(name.startswith("on") or name == "src" for name in node.attributes)
            or not link.startswith(("/", "#", "https://") if node.tag == "a" else "/")
        ):
            found.append(node.html)
    return found
