import json
from pathlib import Path

from tests.fakes.scripted import verdict
from tests.fakes.web import FERRY, article


def test_ask_reads_a_link_in_the_request_and_one_named_as_a_source(redraft, model, site):
    named, typed = site.put("/a", article()), site.put("/b", "Fares", content_type="text/plain")
    request = f"Compare {typed}, {named} and {site.url}/gone"
    done = redraft("ask", request, "--source", named, "--json", REDRAFT_LINK_ALLOW_HOSTS=site.host)
    assert FERRY in model.asked("verdict")[0].text and "Fares" in model.asked("writer")[0].text
    assert sorted(site.paths) == ["/a", "/b", "/gone"]
    assert "404" in json.loads(done.stdout)["brief"]["unread"][0]["cause"]


def test_a_source_that_cannot_be_read_is_refused_before_any_call(redraft, model, site):
    done = redraft("ask", "Summarise it", "--source", site.put("/a", article()))
    assert (done.returncode, model.requests, site.connections) == (2, [], 0)
    assert "only public web addresses" in done.stderr


def test_doctor_tries_the_search(redraft, site):
    tavily = {"REDRAFT_SEARCH": "Tavily", "REDRAFT_SEARCH_URL": site.url}
    assert "also needs REDRAFT_SEARCH_API_KEY" in redraft("doctor", **tavily).stdout
    tavily["REDRAFT_SEARCH_API_KEY"] = "the-search-key"
    assert f"✗ Search: {site.host} answered with error 404" in redraft("doctor", **tavily).stdout
    site.finds(site.url)
    assert "✓ Search: tavily gave 1 result." in redraft("doctor", **tavily).stdout


def test_an_evaluation_is_not_resumed_once_the_writer_can_search(redraft, model, site):
    model.script(writer="Lima.", verdict=verdict())
    Path("set.csv").write_text("request\nPeru's capital?\n")
    run = ("eval", "run", "set.csv", "--out", "run")
    assert redraft(*run).returncode == 0
    again = redraft(*run, REDRAFT_SEARCH="searxng", REDRAFT_SEARCH_URL=site.url)
    assert again.returncode == 2
    assert "search" in again.stderr
