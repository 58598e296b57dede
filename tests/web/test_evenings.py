"""A whole evening of each game, with a GM and two phones."""

import json

import pytest
from browsing import (
    action,
    assert_usable,
    dialog,
    fill,
    invite,
    log,
    new_campaign,
    press,
    roll,
    submit,
)
from playwright.sync_api import expect


@pytest.fixture
def table(screens, server):
    def gather(game):
        gm = new_campaign(screens, server, game)
        return gm, invite(screens, gm, "Pat"), invite(screens, gm, "Sam", color_scheme="dark")

    return gather


def build(page, name, **fields):
    press(page, "Make a character")
    fill(dialog(page), Name=name, **fields)
    return dialog(page)


def test_hestia(table):
    gm, pat, sam = table("hestia")
    form = build(pat, "Ada", Discipline=3, Savvy=12, Starting_skill="herbalism")
    expect(form).to_contain_text("1 of 3")
    assert_usable(pat)
    submit(pat, "Make the character")
    build(sam, "Bo", Might=10)
    submit(sam, "Roll up the rest")

    fill(form := action(pat, "Lore"), Skill="law", Attribute="savvy")
    expect(form).to_contain_text("Lore needs the skill at rank 1")
    fill(form, Skill="herbalism")
    expect(form).to_contain_text("75% to succeed")
    roll(pat, "6")
    for screen in (gm, pat, sam):
        expect(log(screen)).to_contain_text("6 roll + 12 score + 2 skill bonus = 20")
    expect(log(sam)).to_contain_text("rolled by hand")

    action(gm, "Call for a roll").get_by_label("Check").select_option("save")
    expect(dialog(gm).locator("h2")).to_have_text("Save")
    fill(dialog(gm), Attribute="might")
    expect(dialog(gm).locator(".best")).to_contain_text("Bo")
    submit(gm, "Ask everyone")
    for player, name in ((pat, "Ada"), (sam, "Bo")):
        press(player, f"Roll for {name}")
        roll(player, "1")
    expect(gm.locator("#party")).to_contain_text("Stress 1")

    press(pat, "Sheet")
    fill(pat, Add_to_Languages="Old Tongue")
    pat.keyboard.press("Enter")
    fill(action(gm, "Downtime"), Ada_trains="riding")
    press(dialog(gm), "Train Ada")
    expect(pat.locator("#sheets")).to_contain_text("Riding rank 1 is earned, but there is no room")
    assert_usable(pat)
    press(pat, "Forget Old Tongue")
    gm.keyboard.press("Escape")
    expect(gm.locator("#party")).to_contain_text("Riding 1")

    action(gm, "End the game session").locator("summary").click()
    fill(dialog(gm), Real_dice="17")
    submit(gm, "End it")
    expect(pat.locator("#sheets")).to_contain_text("progress 1 of 2")
    press(gm, "Undo")
    expect(dialog(gm)).to_contain_text("Game session 1 ends")
    submit(gm, "Undo this")
    expect(pat.locator("#sheets")).not_to_contain_text("progress 1 of 2")
    press(gm, "More")
    with gm.expect_download() as download:
        gm.get_by_text("Backup of everything").click()
    assert json.loads(download.value.path().read_bytes())["events"][-1]["event"]["kind"] == "undo"


def test_skill_basics(table):
    gm, pat, sam = table("skill-basics")
    form = build(pat, "Ada", Background="burglar", Reflex=3, Might=1, Awareness=3)
    expect(form).to_contain_text("The top rank at level 1 is 2")
    fill(form, Awareness=2)
    expect(form).to_contain_text("2 of 6")
    submit(pat, "Make the character")
    build(sam, "Bo", Background="soldier")
    submit(sam, "Make the character")
    press(sam, "Sheet")
    press(sam, "Buy a rank of Medicine")
    expect(sam.locator("#sheets")).to_contain_text("1 of 6")
    press(sam, "Undo my last edit")
    expect(sam.locator("#sheets")).to_contain_text("0 of 6")
    press(sam, "Play")
    expect(sam.locator("button.forbidden", has_text="Pick lock")).to_contain_text("Trained action")

    fill(form := action(pat, "Stealth: Hide"), Attribute="might")
    form.locator("#roll-more summary").click()
    fill(form, Reason="Holding perfectly still")
    submit(pat, "Ask the GM")
    press(gm, "Rule on it")
    fill(dialog(gm), DC=13)
    expect(dialog(gm)).to_contain_text("55% to succeed")
    assert_usable(gm)
    submit(gm, "Allow it")
    press(pat, "Roll for Ada")
    roll(pat, "10")
    expect(log(sam)).to_contain_text("Might in place of Reflex: Holding perfectly still")

    fill(action(pat, "Awareness: Search"), DC=10)
    submit(pat, "Roll")
    expect(log(gm).locator("article").first).to_contain_text("1d20")
    press(gm, "Narrate or reroll")
    fill(dialog(gm), What_do="A draught, from behind the shelf.")
    submit(gm, "Narrate")
    secret = log(pat).locator("article.veiled")
    expect(secret).to_contain_text("A draught")
    expect(secret).not_to_contain_text("1d20")
    press(gm, "Reveal")
    expect(log(pat).locator("article", has_text="A draught").last).to_contain_text("1d20")

    fill(action(gm, "Start a challenge"), What_is="The Vault", DC=11)
    submit(gm, "Start")
    for player, face in ((pat, "11"), (sam, "2"), (sam, "3")):
        press(player, "Roll for it")
        roll(player, face)
    for screen in (gm, pat):
        expect(screen.locator("#now")).to_contain_text("26% to win")
    for screen in (gm, sam):
        assert_usable(screen)
    press(pat, "Roll for it")
    roll(pat, "1")
    expect(gm.locator("#now")).to_contain_text("No, and")

    action(gm, "Start an encounter").get_by_text("Keep this order").click()
    submit(gm, "Start")
    expect(pat.locator("[aria-current=step]")).to_have_text("Ada")
    fill(action(pat, "Pick lock"), DC=5)
    submit(pat, "Roll")
    expect(pat.locator("#actions")).to_contain_text("AP 1")
    press(gm, "Next turn")
    expect(pat.locator("[aria-current=step]")).to_have_text("Bo")
    press(gm, "End encounter")
    expect(pat.locator("#encounter")).to_have_count(0)


def test_sweetheart(table):
    gm, pat, sam = table("sweetheart")
    build(pat, "Ada", Dex=8, Wis=14, Craft_specialties="smithing").get_by_label("Diligence").check()
    submit(pat, "Make the character")
    build(sam, "Bo", Dex=12)
    submit(sam, "Make the character")

    expect(action(pat, "Craft: Create")).to_contain_text("75% to succeed")
    roll(pat, "15")
    pat.get_by_label("It costs little").check()
    assert_usable(pat)
    press(pat, "Take these")
    expect(log(gm).locator("article.roll")).to_contain_text("It costs little to make.")

    fill(action(pat, "Diligence: Practice"), Trick="wall run")
    submit(pat, "Do it")
    fill(action(pat, "Acrobatics: Feat"), Practiced_trick="wall run")
    expect(dialog(pat)).to_contain_text("75% to succeed")
    roll(pat, "16")
    pat.get_by_label("You land flat").check()
    press(pat, "Take these")
    expect(gm.locator("#party")).to_contain_text("Conditions prone")

    fill(action(pat, "Diligence: Check in"), Aimed_at="Bo")
    roll(pat, "15")
    sam.get_by_label("They confide in you").check()
    expect(pat.locator("#now form")).to_have_count(0)
    press(sam, "Take these")
    expect(log(pat)).to_contain_text("They confide in you.")

    action(sam, "Psychology: Predict")
    fill(dialog(sam), Modifier=30)
    submit(sam, "Roll")
    press(sam, "Draw 3 at random")
    expect(log(gm).locator("article.roll").first.locator("li")).to_have_count(3)

    press(gm, "Roll for Ada")
    dialog(gm).get_by_label("Check").first.select_option("bolt.run")
    expect(dialog(gm).locator("h2")).to_have_text("Bolt: Run")
    dialog(gm).get_by_text("Opposed roll").click()
    fill(dialog(gm), Against="Bo")
    expect(dialog(gm)).to_contain_text("30% to win")
    roll(gm, "7 12")
    expect(pat.locator("#now")).to_contain_text("Pick 1 mishap")
    expect(sam.locator("#now")).to_contain_text("Pick 2 mishaps")
    press(sam, "Log")
    fill(sam, Dice_to_roll="4d6kh3")
    press(sam, "Roll dice")
    expect(log(pat).locator("article").first.locator(".dropped")).to_have_count(1)
    assert_usable(sam)
