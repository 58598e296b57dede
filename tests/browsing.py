"""What people do at the table, in the words on the screen."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()


def fill(within, **fields):
    """Sets each field by how its label starts. An underscore stands for a space."""
    for label, value in fields.items():
        words = label.replace("_", " ")
        field = within.locator(
            f'label:has(> span:text-matches("^{words}")) :is(input, select, textarea)'
        )
        field = field.filter(visible=True).first
        if field.evaluate("node => node.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(str(value))


def dialog(page):
    expect(page.locator("dialog")).to_be_visible()
    return page.locator("dialog")


def submit(page, name):
    press(dialog(page), name)
    expect(page.locator("dialog")).to_be_hidden()


def action(page, name):
    page.locator("button.action", has_text=name).first.click()
    return dialog(page)


def roll(page, faces, button="Roll"):
    dialog(page).locator("#roll-more summary").click()
    fill(dialog(page), Real_dice=faces)
    submit(page, button)


def log(page):
    return page.locator("#log")


def new_campaign(screens, server, game):
    gm = screens(server.link)
    fill(gm, Campaign_name="Friday")
    gm.locator(f'[name=rulebook][value="{game}"]').check()
    press(gm, "Start the campaign")
    return gm


def invite(screens, gm, player, **options):
    fill(gm, A_new_player=player)
    press(gm, "Add player")
    link = dialog(gm).get_by_label("Their link").input_value()
    gm.keyboard.press("Escape")
    return screens(link, phone=True, **options)


def assert_usable(page):
    """Nothing serious for axe-core, and no sideways scrolling."""
    found = Axe().run(page).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []
    width = page.viewport_size["width"]
    widths = page.locator("html, dialog[open]").evaluate_all("all => all.map(n => n.scrollWidth)")
    assert max(widths) <= width
