import json
import os
import re
import signal
import socket
import subprocess
import sys
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from repository import KENNING, note

from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.web import ports
from kenning.interfaces.web.pages import PAGES
from kenning.interfaces.web.server import PageServer
from kenning.model.errors import BadRequest


def test_the_command_prints_an_address_and_serves_it_until_interrupted(tax):
    words = [KENNING, "view", "round_cents", "--port", "0", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background job ignores them.
    with subprocess.Popen(words, cwd=tax.root, preexec_fn=heed_interrupts, **pipes) as view:
        try:
            address = urlsplit(json.loads(view.stdout.readline())["address"])
            assert (address.hostname, address.query.partition("&token=")[0]) == (
                "127.0.0.1",
                "id=src/tax.py::round_cents",
            )
            connection = HTTPConnection(address.netloc)
            connection.request("GET", f"{address.path}?{address.query}")
            assert b"ROUND_HALF_EVEN" in connection.getresponse().read()
            view.send_signal(signal.SIGINT)
            assert (view.wait(30), view.stderr.read()) == (130, "")
        finally:
            view.kill()


def test_a_port_that_cannot_be_used_is_a_bad_request(repo, site):
    for port in (site.address[1], 70000, -1):
        with pytest.raises(BadRequest, match="--port 0"):
            PageServer(str(repo.root), port)


def test_it_listens_on_loopback_and_answers_only_to_that_name(site):
    assert site.address[0] == "127.0.0.1"
    for host in ("example.test", "localhost.example.test", "127.0.0.1.example.test:80", "localhost:1@example.test", ""):
        assert site.get("/", headers={"Host": host}).status == 403
    assert site.get("/", headers={"Host": "localhost:8000"}).status == 200


def test_another_site_may_link_to_a_page_but_not_load_it(site):
    def status(destination):
        return site.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}).status

    assert [status(each) for each in ("document", "script", "iframe", "empty")] == [200, 403, 403, 403]


def test_only_get_is_served_but_for_the_forms_that_take_text(site):
    assert {site.get("/", method).status for method in ("POST", "PUT", "DELETE")} == {501}


def test_only_the_packages_assets_are_served(site):
    assert site.get("/static/view.css").headers["Content-Type"].startswith("text/css")
    assert {site.get(each).status for each in ("/static/../site.py", "/static/", "/templates/base.html")} == {404}


def test_the_policy_allows_nothing_inline_or_foreign(site):
    policy = site.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {"'none'", "'self'"}


def test_an_address_that_is_too_long_is_refused_under_the_same_policy(site):
    reply = site.get("/search?text=" + "x" * 66_000)
    assert reply.status == 414 and reply.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_each_page_has_the_address_of_a_command():
    assert {page[1:].replace("/", " ") for page in PAGES} - COMMANDS.keys() == {""}


def test_only_the_secret_lets_a_reader_in_and_no_cookie_is_set(tax, site):
    entrance = site.secret.added_to("/")
    for address in ("/", "/?token=", "/?token=0", "/?token=%ff", entrance[:-1]):
        reply = site.get(address, has_secret=False)
        assert reply.status == 403 and site.secret.value not in reply.sent and tax.root.name not in reply.sent
    reply = site.get(entrance, has_secret=False)
    assert reply.status == 200 and "Set-Cookie" not in reply.headers


def test_each_link_to_a_page_passes_the_secret_on_and_nothing_else_does(tax, site):
    tax.write(note("gotcha-x", '[a](http://127.0.0.1:9/) [b](//127.0.0.1:9/) <a href="/x"> <form action="/x">'))
    page = site.get("/read?id=gotcha-x")
    links = re.findall('href="([^"]*)"', page.sent)
    own = [link for link in links if link.startswith("/") and not link.startswith("/static/")]
    assert "http://127.0.0.1:9/" in links and all(site.secret.value in link.partition("#")[0] for link in own)
    assert page.sent.count(site.secret.value) == len(own) + 1, "the search form has it too"


def test_the_secret_outlasts_a_restart_and_only_its_user_can_read_it(repo, site):
    with PageServer(str(repo.root), 0) as again:
        assert site.secret.value == again.secret.value
        page = again.secret.page_leading_to(again.entrance("/"))
    assert {each.stat().st_mode & 0o077 for each in Path(urlsplit(page).path).parent.glob("*.*")} == {0}


def test_a_workspace_keeps_its_address_while_the_usual_port_is_taken_and_after(repo, monkeypatch):
    def address():
        with PageServer(str(repo.root), None) as server:
            return server.entrance("/")

    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(ports, "_USUAL", taken.getsockname()[1])
        first = address()
        with PageServer(str(repo.root), None):
            assert address() != first
        assert address() == first
    assert address() == first


def test_the_packets_form_needs_the_secret_and_this_site(tax, site):
    def post(text, has_secret=True, **headers):
        return site.get("/context", "POST", headers, urlencode({"text": text}), has_secret)

    assert post("cents").headers["Location"] == site.secret.added_to("/context?text=cents")
    assert post("round cents\n" * 9000).having("aria-valuenow")
    assert post("cents", has_secret=False).status == post("cents", **{"Sec-Fetch-Site": "same-site"}).status == 403
    assert site.get("/context", "POST", {"Content-Length": "99000000"}).status == 413


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs Linux, and root to be another user")
def test_the_secret_is_of_no_use_to_another_user(site, monkeypatch):
    def status(user):
        os.seteuid(user)  # A socket belongs to the user who makes it.
        try:
            link = socket.socket()
        finally:
            os.seteuid(0)
        with link:
            link.connect(site.address)
            link.sendall(f"GET {site.secret.added_to('/search')} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
            return int(link.makefile("rb").read().split()[1])

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert [status(user) for user in (1000, 0, 1001)] == [200, 200, 403]
