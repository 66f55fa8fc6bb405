import re
import shlex
import shutil
import threading
from contextlib import contextmanager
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


class Browser:
    """Chromium, as a person uses it on one site."""

    def __init__(self, driver, site):
        self.driver, self.site, self.run = driver, site, driver.execute_script

    def open(self, address):
        page, mark, fragment = address.partition("#")
        self.driver.get(self.site.entrance(page) + mark + fragment)
        return self

    def leave(self):
        """Gives what the pages have logged. The last may still be fetching, which must not outlast its server."""
        logged = self.driver.get_log("browser")
        self.driver.get("about:blank")
        self.driver.get_log("browser")
        return logged

    def wait(self, script):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: self.run(script))

    def wait_for_parts(self):
        """Waits for the sections that load after the page."""
        self.wait("return !document.querySelector('[data-awaited]')")

    @contextmanager
    def leaving(self):
        """Waits for the next page, though it may have the same address."""
        self.run("window.isOld = true")
        yield
        self.wait(
            "return !window.isOld && document.readyState == 'complete' && !document.documentElement.dataset.refused"
        )

    def press(self, *keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(*keys).perform()

    def go(self, *keys):
        """Presses keys that lead to another page, and gives its address."""
        with self.leaving():
            self.press(*keys)
        return self.address

    def follow(self, selector, text=""):
        """Clicks the first such link or button that has a text."""
        with self.leaving():
            next(each for each in self.all(selector) if text in each.text).click()
        return self

    def resize(self, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        """What can be seen of each such element."""
        found = "return [...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility())"
        return [" ".join(each.split()) for each in self.run(found + ".map((each) => each.innerText)", selector)]

    @property
    def text(self):
        return self.texts("main")[0]

    @property
    def address(self):
        return re.sub(r"[?&]token=\w+", "", self.driver.current_url.removeprefix(self.site.origin))

    @property
    def commands(self):
        """The arguments of each command that the page offers."""
        return [shlex.split(each)[1:] for each in self.texts(".command")]

    @property
    def marked_line(self):
        """The text of the line that is marked, once that is in view."""
        return self.wait("""const line = document.querySelector('.line:target'), top = line?.getBoundingClientRect().top;
            return line?.checkVisibility() && 0 <= top && top < innerHeight && line.textContent.trim()""")


@pytest.fixture
def serve(repo):
    @contextmanager
    def serving(port):
        with PageServer(str(repo.root), port) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            yield Site(server)
            server.shutdown()

    return serving


@pytest.fixture
def site(serve):
    """The pages of the test's repository, served on a free port."""
    with serve(0) as served:
        yield served


@pytest.fixture(scope="session")
def chromium():
    """It can reach nothing but the tests' own servers."""
    from selenium.webdriver import Chrome, ChromeOptions, ChromeService

    program, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver_program):
        pytest.skip("needs chromium and chromedriver")
    options = ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    # Chromium's sandbox does not start as root, which is who runs the tests in a container.
    for flag in ("headless", "no-sandbox", "no-proxy-server", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    with Chrome(options, ChromeService(driver_program)) as driver:
        yield driver


@pytest.fixture
def browser(chromium, site):
    made = Browser(chromium, site)
    made.resize(1400)
    yield made
    # The browser fetches the icon when it likes, which may be while a test restarts its server.
    expected = r"status of 40|icon\.svg - .* net::ERR_CONNECTION"
    complaints = [each for each in made.leave() if not re.search(expected, each["message"])]
    assert complaints == [], "a script failed, or the policy blocked something"
