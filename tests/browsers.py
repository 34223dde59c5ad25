"""Chromium and Firefox, behind the few actions that are tested in both."""

import base64
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


def program(*names):
    """CI must have it; elsewhere, a test that needs it is skipped."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path and not os.environ.get("CI"):
        pytest.skip(f"{names[0]} is not installed")
    assert path, f"{names[0]} is not installed"
    return path


def pdf_text(content):
    command = [program("pdftotext"), "-layout", "-", "-"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


class Chromium:
    """`page` is Playwright's. Errors, dialogs and requests to the network count as `trouble`."""

    def __init__(self, browser):
        self._browser, self.page, self.trouble = browser, None, []

    def open(self, path, width=1280, **options):
        if self.page:
            self.page.context.close()
        viewport, note = {"width": width, "height": 800}, self.trouble.append
        self.page = page = self._browser.new_page(offline=True, viewport=viewport, **options)
        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", note)
        page.on("dialog", lambda dialog: (note("a script ran"), dialog.dismiss()))
        page.on("request", lambda call: call.url.startswith(("file:", "data:")) or note(call.url))
        page.goto(path.as_uri())
        return page

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def download(self, selector):
        with self.page.expect_download() as started:
            self.page.locator(selector).click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def printed(self):
        return pdf_text(self.page.pdf())


class Firefox:
    """Its window cannot be as narrow as a phone, so a narrow page is opened in a frame."""

    def __init__(self, client, folder):
        self._client, self._folder = client, folder

    def open(self, path, width=None):
        self._client.switch_to_frame()
        if width is None:
            self._client.navigate(path.as_uri())
            return
        frame = self._folder / "frame.html"
        frame.write_text(f'<iframe src="{path.as_uri()}" width="{width}" height="800"></iframe>')
        self._client.navigate(frame.as_uri())
        self._client.switch_to_frame(0)

    def evaluate(self, expression):
        return self._client.execute_script(f"return {expression}")

    def download(self, selector):
        from marionette_driver import Wait

        link = self._client.find_element("css selector", selector)
        saved = self._folder / link.get_attribute("download")
        link.click()
        Wait(self._client, timeout=30).until(
            lambda _: saved.exists() and saved.stat().st_size and not [*self._folder.glob("*.part")]
        )
        return saved.name, saved.read_bytes()

    def printed(self):
        # The client has no method for this command of WebDriver's.
        pdf = self._client._send_message("WebDriver:Print", {}, key="value")
        return pdf_text(base64.b64decode(pdf))


@contextmanager
def started_chromium():
    path = program("chromium", "google-chrome")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        yield Chromium(driver.chromium.launch(executable_path=path))


@contextmanager
def started_firefox(folder):
    path = program("firefox-esr", "firefox")
    driver = pytest.importorskip("marionette_driver.marionette", reason="Marionette is missing")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "browser.download.open_pdf_attachments_inline": False,
        "pdfjs.disabled": True,
    }
    log = str(folder / "firefox.log")
    client = driver.Marionette(bin=path, port=0, headless=True, prefs=preferences, gecko_log=log)
    try:
        client.start_session()
        yield Firefox(client, folder)
    finally:
        client.cleanup()
