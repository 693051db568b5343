"""What a person does in a browser's window, and sees there. Elements are named by CSS selectors."""

from contextlib import suppress

from django.conf import settings
from django.test import Client
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.engines.desktop import PATIENCE
from tests.browser.engines.server import BLANK

TEXTS = """return document.readyState === "complete" && [...document.querySelectorAll(arguments[0])]
  .filter((element) => element.getClientRects().length)
  .map((element) => (element.matches("input, textarea") ? element.value : element.textContent.trim()))"""
CENTRE = """const { x, y, width, height } = document.querySelector(arguments[0]).getBoundingClientRect();
return [Math.round(x + width / 2), Math.round(y + height / 2)]"""

DRAWN_AT = """const part = document.querySelector(arguments[0]);
const { left, right, top, bottom } = part.closest(".staff").getBoundingClientRect();
for (let x = Math.ceil(left); x < right; x += 5)
  for (let y = Math.ceil(top); y < bottom; y += 5)
    if (document.elementsFromPoint(x, y).some((found) => part.contains(found))) return [x, y];"""


class Window:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        self.run = driver.execute_script

    def go(self, address):
        self.driver.get(self.url + address)
        self.texts("body")

    def sign_in(self, person):
        client = Client()
        client.force_login(person)
        name = settings.SESSION_COOKIE_NAME
        self.go(BLANK)
        self.driver.add_cookie({"name": name, "value": client.cookies[name].value})

    def leave(self):
        """Forgets all that the site has stored in the browser, and gives the script errors."""
        self.go(BLANK)
        self.driver.delete_all_cookies()
        return self.run(
            "const { errors } = localStorage; localStorage.clear(); sessionStorage.clear(); return errors"
        )

    def until(self, look, is_right=bool):
        """Gives what `look` gives, once that is right. A page that is being replaced may refuse a look."""
        seen = [None]

        def check(_):
            seen[0] = look()
            return is_right(seen[0])

        with suppress(TimeoutException):
            WebDriverWait(self.driver, PATIENCE, 0.1, [WebDriverException]).until(check)
            return seen[0]
        page = self.run("return `${location}\n${document.body.innerText}`")
        raise AssertionError(f"Waited in vain, and last saw {seen[0]!r} at {page}")

    def expect(self, look, expected):
        self.until(look, lambda seen: seen == expected)

    def texts(self, selector, is_right=bool):
        return self.until(
            lambda: self.run(TEXTS, selector), lambda seen: isinstance(seen, list) and is_right(seen)
        )

    def shows(self, selector, *texts):
        self.texts(selector, lambda seen: seen == list(texts))

    def says(self, selector, words):
        self.texts(selector, lambda seen: any(words in text for text in seen))

    def has(self, selector):
        return bool(self.run(TEXTS, selector))

    def find(self, selector):
        self.texts(selector)
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element)  # clear of the sticky bars
        element.click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def centre(self, selector):
        self.texts(selector)
        return self.run(CENTRE, selector)

    def drawn_at(self, selector):
        """A point of it in enlarged notation, where WebKit's own measures are off."""
        return self.until(lambda: self.run(DRAWN_AT, selector))

    def drag(self, start, *places):
        actions = ActionChains(self.driver, duration=0).w3c_actions
        actions.pointer_action.move_to_location(*start).pointer_down()
        for place in places:
            actions.pointer_action.move_to_location(*place)
        actions.pointer_action.pointer_up()
        actions.perform()
