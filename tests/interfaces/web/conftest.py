import re
import shlex
import threading
from html import unescape
from html.parser import HTMLParser
from http.client import HTTPConnection

import pytest

from kenning.interfaces.web.server import PageServer


class Reply(HTMLParser):
    """A response, with the text of its page and the attributes of each element."""

    def __init__(self, response):
        super().__init__()
        self.status, self.headers, self.sent = response.status, response.headers, response.read().decode()
        self.body = re.sub(r"(\?|&amp;)token=\w+", "", self.sent)
        self.text, self.elements = "", []
        self.feed(self.body)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, **dict(attributes)})

    def handle_data(self, data):
        self.text += data

    def having(self, attribute):
        return [element for element in self.elements if attribute in element]

    @property
    def links(self):
        return [element["href"] for element in self.having("href")]

    @property
    def commands(self):
        """The words of each command that it offers, as a shell would read them."""
        return [shlex.split(unescape(each)) for each in re.findall(r'<code class="command">(.*?)</code>', self.body)]


class Site:
    def __init__(self, server):
        self.origin, self.address = server.origin, server.server_address
        self.entrance, self.secret = server.entrance, server.secret

    def get(self, address, method="GET", headers=None, body=None, has_secret=True):
        connection = HTTPConnection(*self.address)
        try:
            address = address.partition("#")[0]
            connection.request(method, self.secret.added_to(address) if has_secret else address, body, headers or {})
            return Reply(connection.getresponse())
        finally:
            connection.close()


@pytest.fixture
def site(repo):
    """The pages of the test's repository, served on a free port."""
    with PageServer(str(repo.root), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield Site(server)
        server.shutdown()
