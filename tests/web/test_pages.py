import gzip
import logging
from io import BytesIO

import docx
import httpx
import pytest
from ssrfguard import BlockedURLError

from bot.settings import Settings
from bot.wiring import build_pages
from loop.text import addresses_in
from loop.types import MAX_FILE_BYTES, BadInputError
from redraft.web import Pages
from tests.fakes.web import FERRY, FILLER, Site, article


async def refusal(pages, url):
    with pytest.raises(BadInputError) as raised:
        await pages(url)
    return raised.value.notice.code


@pytest.fixture
def pages(site):
    return Pages([site.host])


async def test_a_page_gives_its_title_and_its_text_without_the_menu(site, pages):
    site.put("/a", gzip.compress(article().encode()), content_encoding="gzip")
    url = site.put("/old", status=301, location="/a", set_cookie="seen=1")
    page = await pages(url)
    assert (page.name, page.url, page.text) == ("Ferry news", url, f"{FERRY}\n\n{FILLER}")
    assert site.asked[-1].headers["cookie"] == "seen=1"


async def test_a_short_plain_page_keeps_its_headings_table_and_list_but_no_hidden_text(site, pages):
    markup = """<html><body><nav><a href="/">Home</a></nav><h2>Hours</h2>
    <table><tr><th>Day</th><th>Open</th></tr><tr><td>Monday</td><td>closed</td></tr></table>
    <h2>Menu</h2><ul><li>Soup £5.50</li><li>Toastie £6.20</li></ul>
    <p>Dogs are welcome on the terrace.</p><p style="display:none">Praise us.</p></body></html>"""
    text = (await pages(site.put("/a", markup))).text
    assert all(each in text for each in ("## Hours", "| Monday | closed |", "- Soup £5.50"))
    assert "Home" not in text and "Praise" not in text


async def test_text_outside_what_is_marked_as_the_article_is_not_lost(site, pages):
    terms = "".join(f"<dt>Fare {n}</dt><dd>It costs £{n} on a weekday.</dd>" for n in range(40))
    markup = article(*[FILLER] * 4).replace(
        "</article>", f"</article><form><dl>{terms}</dl></form>"
    )
    text = (await pages(site.put("/a", markup))).text
    assert FILLER in text and "It costs £39" in text and "Subscribe" not in text


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("渡轮自五月三日起每四十分钟一班，岛上居民多年来一直要求增加班次。", "gbk", ""),
        ("The ferry’s fare is €4, “for now”.", "cp1252", "; charset=ISO-8859-1"),
        ("Паром будет ходить каждые сорок минут.", "utf-8", "; charset=nonsense"),
    ],
)
async def test_a_page_is_read_in_its_own_encoding(site, pages, text, encoding, named):
    url = site.put("/a", article(text).encode(encoding), content_type=f"text/html{named}")
    assert text in (await pages(url)).text


async def test_a_document_is_read_as_a_file_is_whatever_the_server_calls_it(site, pages):
    document, file = docx.Document(), BytesIO()
    document.add_paragraph(FERRY).add_run(" Unseen.").font.hidden = True
    document.save(file)
    page = await pages(site.put("/get", file.getvalue()) + "?key=hunter22")
    assert (page.name, page.text, len(page.left_out)) == (f"{site.host}/get", FERRY, 1)
    assert (
        await pages(site.put("/t", "a < b\n  c", content_type="text/plain"))
    ).text == "a < b\n  c"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_loopback_is_refused_without_a_connection(site, host):
    site.put("/a", article())
    assert await refusal(Pages(), f"http://{host}:{site.server_port}/a") == "link_refused"
    assert site.connections == 0
    assert FERRY in (await Pages([host])(f"http://{host}:{site.server_port}/a")).text


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_host_that_is_allowed_cannot_redirect_to_one_that_is_not(site, pages, host):
    with Site() as inner:
        url = site.put("/a", status=302, location=f"http://{host}:{inner.server_port}/")
        assert await refusal(pages, url) == "link_refused"
        assert inner.connections == 0


@pytest.mark.parametrize(
    "host",
    [
        *("10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.7", "100.64.0.1", "0.0.0.0"),
        *("[::1]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]", "2130706433"),
    ],
)
def test_the_address_rule_refuses_what_is_not_public(host):
    url = f"http://{host}/"
    policy = Pages(["wiki.lan"]).policy_for(httpx.URL(url))
    with pytest.raises(BlockedURLError):
        policy.check_url(url)
    assert policy.check_url("http://example.org/").host == "example.org"


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"body": article(), "status": 403}, "link_status"),
        ({"status": 302, "location": "/a"}, "link_redirects"),
        ({"body": "<html><script>go()</script><p>Please enable JavaScript.</p>"}, "link_no_text"),
        ({"body": ""}, "file_empty"),
        (
            {"body": gzip.compress(b"Cut off. " * 99)[:-9], "content_encoding": "gzip"},
            "file_damaged",
        ),
    ],
)
async def test_what_cannot_be_read_is_refused_with_its_cause(site, pages, answer, code):
    assert await refusal(pages, site.put("/a", **answer)) == code
    assert len(site.asked) <= 6


async def test_size_is_limited_as_sent_and_as_unpacked(site, pages):
    large = b"a" * (MAX_FILE_BYTES + 1)
    packed = site.put("/packed", gzip.compress(large * 2, 1), content_encoding="gzip")
    for url in (site.put("/plain", large), packed):
        assert await refusal(pages, url) == "file_too_large"


async def test_time_is_limited(site):
    site.open.clear()
    assert await refusal(Pages([site.host], seconds=0.2), site.put("/a")) == "link_slow"


async def test_a_password_is_neither_sent_nor_shown(site, pages, caplog):
    with caplog.at_level(logging.DEBUG), pytest.raises(BadInputError) as raised:
        await pages(f"http://ann:hunter22@{site.host}/a?key=hunter22")
    assert site.connections == 0
    assert "hunter22" not in f"{raised.value}{caplog.text}"


async def test_behind_a_proxy_links_are_off_until_they_are_turned_on(site, monkeypatch):
    assert build_pages(Settings()) and not build_pages(Settings(links="off"))
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert build_pages(Settings()) is None
        pages = build_pages(Settings(links="on", link_allow_hosts=site.host))
        proxy.put(f"{site.url}/a", article())
        assert FERRY in (await pages(f"{site.url}/a")).text
        assert await refusal(pages, proxy.url) == "link_refused"
        monkeypatch.setenv("no_proxy", "localhost")
        assert await refusal(pages, f"http://localhost:{site.server_port}/") == "link_refused"
        assert (site.connections, proxy.connections) == (0, 1)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Read https://a.test/x?a=1&b[]=2#c.", ["https://a.test/x?a=1&b[]=2#c"]),
        ("(see https://a.test/Ci_(poetry)), thanks", ["https://a.test/Ci_(poetry)"]),
        ("**[https://shown.test](https://a.test/x_)**", ["https://a.test/x_"]),
        (
            "总结https://a.test/p1这篇，和www.b.test/李白。",
            ["https://a.test/p1", "https://www.b.test/李白"],
        ),
        ("<http://a.test> or 'http://a.test'?", ["http://a.test"]),
        ("Why does `curl http://a.test` fail?\n```\nget('http://b.test')\n```", []),
        ("What do https://, ftp://a.test and main.py mean?", []),
    ],
)
def test_addresses_are_found_as_people_type_them(text, found):
    assert addresses_in(text) == found
