import threading

from tests.fakes.scripted import calls, verdict
from tests.fakes.web import FERRY, FILLER, article
from tests.process.watching import eventually

ANSWER = "It will run every 40 minutes."
FOUND = verdict(claims=[{"quote": ANSWER, "evidence": FERRY, "supported": True}])


def test_a_text_link_is_read_once_though_the_bot_is_killed(own, site):
    url, restarted = site.put("/a", article()), threading.Event()

    def writer(_):
        restarted.wait(30)
        return ANSWER

    own.model.script(writer=writer, verdict=FOUND)
    bot, chat = (
        own.process(REDRAFT_LINK_ALLOW_HOSTS=site.host, REDRAFT_LOG_LEVEL="DEBUG"),
        own.api.private(),
    )
    bot.start()
    link = {"type": "text_link", "offset": 10, "length": 4, "url": f"{url}?key=hunter22"}
    chat.say("summarise this", entities=[link])
    eventually(lambda: own.model.asked("writer"))
    bot.kill()
    restarted.set()
    bot.start()
    chat.wait_for("✓ 1 statement found in Ferry news")
    assert site.paths == ["/a"] and "hunter22" not in bot.log


def test_the_reply_links_the_result_that_it_rests_on(own, site):
    site.finds(url := site.put("/a_b_c", article(FERRY, FILLER)))
    looking = [calls("search_web", query="ferry"), calls("read_page", url=url)]
    own.model.script(writer=[*looking, ANSWER], verdict=FOUND)
    search = {"REDRAFT_SEARCH": "searxng", "REDRAFT_SEARCH_URL": site.url}
    own.process(REDRAFT_LINK_ALLOW_HOSTS=site.host, **search).start()
    own.api.private().ask("How often will the ferry run?", f"found in Ferry news\n🔗 {url}")
