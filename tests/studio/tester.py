"""A person at the studio's page."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


class Person:
    def __init__(self, page, studio, phone):
        self.page, self.studio, self.phone = page, studio, phone
        page.goto(studio.address)
        self.steps = page.locator(".recorded > li")

    def begin(self, name):
        self.page.get_by_label("Name").fill(name)
        self.press("Start recording")
        self.expect_steps(1)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def choose(self, number):
        """Show the step's buttons."""
        self.wait()
        row = self.steps.nth(number - 1).locator(".step").first
        if row.get_attribute("aria-expanded") == "false":
            row.click()

    def on_step(self, number, label):
        self.choose(number)
        self.press(f"{label}: step {number}")

    def fill_in(self, button, **fields):
        """In the open dialog."""
        for label, value in fields.items():
            self.page.get_by_role("dialog").get_by_label(label, exact=True).fill(value)
        self.press(button)

    def expect_verdict(self, text):
        expect(self.page.get_by_role("region", name="Verdict")).to_contain_text(text)
        self.wait()

    def expect_steps(self, count):
        expect(self.steps).to_have_count(count)
        self.wait()

    def wait(self):
        expect(self.page.locator(".activity")).to_have_count(0)
        self.page.wait_for_function("() => !unanswered && !clicksPending && frame?.number === state.frame")

    def sees(self, text):
        expect(self.page.get_by_role("option").filter(has_text=text).first).to_be_visible()
        self.phone.wait_idle()
        self.wait()

    def spot(self, name):
        """Where the page shows this control of the phone."""
        (x, y), shown = self.phone.where(name).centre, self.page.locator(".glass > svg").bounding_box()
        scale = shown["width"] / self.phone.profile.size[0]
        return shown["x"] + x * scale, shown["y"] + y * scale

    def click(self, name):
        self.page.mouse.click(*self.spot(name))

    def tap(self, *names):
        """Each click is recorded as one more step."""
        for name in names:
            self.phone.wait_idle()
            self.wait()
            count = self.steps.count()
            self.click(name)
            self.expect_steps(count + 1)

    def expect_mode(self, mode):
        expect(self.page.locator(".mode")).to_have_text(mode)

    def expect_notice(self, text):
        expect(self.page.get_by_role("status")).to_contain_text(text)

    def select(self, selector):
        self.page.get_by_label("Selector").fill(selector)
