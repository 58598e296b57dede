"""The table stays in step, whatever happens to a phone or to the server."""

import pytest
from browsing import action, assert_usable, dialog, fill, log, press, submit
from playing import events, sheet
from playwright.sync_api import expect
from serving import Server
from terminal import data

from rollwright.campaign import commands as c
from rollwright.rules.loading import built_in


def seated(server, rules="hestia"):
    game = server.campaign(rules)
    game.do(c.AddCharacter("Ada", roll=True))
    game.do(c.SeatPlayer("Pat", ["Ada"]))
    return game


@pytest.fixture
def pat(server, screens):
    with seated(server) as game:
        page = screens(server.invitation(game, "Pat"), phone=True)
        page.game = game
        yield page


def entries(page):
    return page.locator("#log > article").evaluate_all(
        "cards => cards.map(card => card.dataset.entry)"
    )


def test_a_draft_and_its_focus_survive_changes_from_the_command_line(pat):
    assert "/join/" not in pat.url
    press(pat, "Sheet")
    notes = pat.get_by_label("Notes")
    notes.press_sequentially("Half a thou")
    data("-c friday check --as Ada save attribute=might --dice 1")
    data("-c friday character train Ada knots")
    data("-c friday character set Ada notes=Overwritten")
    expect(log(pat)).to_contain_text("notes edited")
    expect(pat.locator("#sheets")).to_contain_text("Knots")
    pat.keyboard.type("ght")
    expect(notes).to_have_value("Half a thought")
    expect(notes).to_be_focused()
    notes.blur()
    expect(notes).to_have_value("Overwritten\nHalf a thought")
    notes.fill("One line.")
    notes.blur()
    expect(log(pat).get_by_text("notes edited")).to_have_count(3)
    assert data("-c friday character show Ada")["notes"] == "One line."


def test_notes_saved_again_before_the_table_answers_come_out_as_typed(pat):
    pat.game.do(c.Set("Ada", {"notes": "one"}))
    press(pat, "Sheet")
    notes, held = pat.get_by_label("Notes"), []
    expect(notes).to_have_value("one")
    pat.route("**/do/*", lambda route: route.continue_() if held else held.append(route))
    for words in ("", "one\ntwo", "one\ntwo three"):
        notes.fill(words)
        notes.blur()
    while not held:
        pat.wait_for_timeout(20)
    held[0].continue_()
    expect(log(pat).get_by_text("notes edited")).to_have_count(3)
    assert sheet(pat.game, "Ada").notes == "one\ntwo three"


def test_a_command_waits_for_the_notes_that_its_button_left(pat):
    press(pat, "Sheet")
    sent = []
    pat.route("**/do/*", lambda route: route.continue_() if sent else sent.append(route))
    pat.get_by_label("Notes").fill("A slip of the thumb")
    press(pat, "Undo my last edit")
    pat.wait_for_timeout(300)
    sent[0].continue_()
    expect(log(pat)).to_contain_text("Undone: Ada has a changed sheet")
    assert sheet(pat.game, "Ada").notes == ""


def test_notes_whose_answer_is_lost_are_sent_again_and_saved_once(pat):
    def lose(route):
        route.fetch()
        route.abort()

    press(pat, "Sheet")
    pat.route("**/do/*", lose, times=1)
    pat.get_by_label("Notes").fill("Afraid of geese")
    press(pat, "Save notes")
    expect(pat.locator("#notice")).to_contain_text("cannot be reached")
    pat.get_by_label("Notes").fill("Afraid of geese and swans")
    press(pat, "Save notes")
    expect(log(pat).get_by_text("notes edited")).to_have_count(2)
    assert sheet(pat.game, "Ada").notes == "Afraid of geese and swans"


def test_a_double_tap_rolls_once(pat):
    press(pat, "Log")
    fill(pat, Dice_to_roll="1d20")
    pat.get_by_role("button", name="Roll dice").dblclick()
    pat.game.do(c.Say("After."))
    expect(log(pat)).to_contain_text("After.")
    expect(log(pat).locator("article.roll")).to_have_count(1)


def test_a_lost_answer_can_be_retried_without_rolling_twice(pat):
    press(pat, "Log")
    fill(pat, Dice_to_roll="1d20")
    pat.route("**/do/RollDice", lambda route: route.fetch() and route.abort(), times=1)
    press(pat, "Roll dice")
    expect(pat.locator("#notice")).to_contain_text("cannot be reached")
    pat.wait_for_timeout(1000)
    press(pat, "OK")
    with pat.expect_response("**/do/RollDice"):
        press(pat, "Roll dice")
    pat.game.do(c.Say("After."))
    expect(log(pat)).to_contain_text("After.")
    assert events(pat.game) == 4


def test_a_phone_catches_up_after_a_restart_with_nothing_missed_or_doubled(data_folder, screens):
    with (server := Server(data_folder)), seated(server) as game:
        secret = game.do(c.RollDice("1d20", secrecy="secret"))
        page = screens(server.invitation(game, "Pat"), phone=True)
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    data(f"-c friday reveal {secret.id}")
    with type(game)(game.path) as game:
        for _ in range(130):
            game.do(c.RollDice("1d6"))
    with server:
        expect(page.locator("#e-134")).to_have_count(1)
        assert entries(page) == [str(number) for number in range(134, 0, -1)]
        expect(page.locator(f"#e-{secret.id}")).to_contain_text("1d20")
        page.reload()
        press(page, "Log")
        press(page, "Earlier")
        expect(page.locator("#log > article")).to_have_count(60)


def test_html_copied_from_a_roll_card_is_shown_as_plain_text(pat):
    pat.game.do(c.RollDice("1d20"))
    copied = log(pat).locator("article.roll").evaluate("card => card.outerHTML")
    name = '<b class="die">20</b><img src=x onerror=alert(1)>'
    for command in (
        c.Say(copied),
        c.Enter("Ada", "gear", name),
        c.Set("Ada", {"name": name, "notes": "</textarea>" + name}),
    ):
        pat.game.do(command, seat="Pat")
    expect(pat.locator("#sheets h2")).to_contain_text(name)
    assert [pat.locator(each).count() for each in ("#log .roll", "#log .die", "img")] == [1, 1, 0]


def test_it_can_be_played_from_the_keyboard(pat):
    pat.locator("button.action", has_text="Craft").focus()
    pat.keyboard.press("Enter")
    expect(dialog(pat)).to_be_visible()
    pat.keyboard.press("Tab")
    pat.keyboard.press("Tab")
    pat.keyboard.type("pottery\n")
    expect(log(pat)).to_contain_text("Ada rolls Craft")


def test_the_gm_is_offered_an_override_and_the_log_says_so(server, screens):
    with seated(server):
        gm = screens(server.link)
    assert_usable(gm)
    gm.get_by_text("Friday").click()
    press(gm, "Sheet of Ada")
    dialog(gm).get_by_text("Change the sheet").click()
    fill(dialog(gm), Might=25)
    press(gm, "Change")
    assert_usable(gm)
    press(gm, "Go ahead anyway")
    expect(log(gm)).to_contain_text("GM override: Might runs from 3 to 18")


@pytest.mark.parametrize("rules", built_in("examples"))
def test_every_example_plays_at_the_table(server, screens, rules):
    with seated(server, rules) as game:
        page, check = (
            screens(server.invitation(game, "Pat"), phone=True),
            next(iter(game.book.checks.values())),
        )
        skill = next(iter(game.book.spec.skills), "knots")
    form = action(page, check.title)
    fill(
        form,
        **{"DC": 10} if "dc" in check.inputs else {},
        **{"Skill": skill} if "rank" in check.inputs else {},
    )
    expect(form).to_contain_text("to succeed")
    submit(page, "Roll")
    expect(page.locator("#latest")).to_contain_text(f"Ada rolls {check.title}")


def test_the_workbench_marks_a_mistake_follows_edits_and_starts_a_campaign(server, screens):
    page = screens(server.link)
    page.get_by_text("Design a game").click()
    editor, results = page.get_by_label("Rulebook text"), page.locator("#results")
    text = editor.input_value()
    fill(page, dc="7,8")
    expect(results).to_contain_text("58.33%")
    editor.fill(text.replace("+ rank", "+ rnak"))
    expect(page.locator("#mistake")).to_contain_text("Did you mean 'rank'?")
    press(page, page.locator("#mistake button").inner_text())
    assert editor.evaluate(
        "node => node.value.slice(node.selectionStart, node.selectionEnd)"
    ).startswith("total =")
    editor.fill(text.replace("else 2d6", "else 1d12"))
    expect(results).to_contain_text("50.00%")
    assert_usable(page)
    press(page, "Try a roll")
    expect(page.locator("#answer")).to_contain_text("1d12")
    page.get_by_text("Solve for a chance").click()
    fill(page, Input_to_find="dc")
    press(page, "Solve")
    expect(page.locator("#answer")).to_contain_text("The nearest is dc = 7")
    page.get_by_text("Save and print").click()
    with page.expect_download() as download:
        press(page, "GM screen")
    assert "My Game" in download.value.path().read_text("utf-8")
    page.reload()
    expect(editor).to_have_value(text.replace("else 2d6", "else 1d12"))
    fill(page, Campaign_name="Playtest")
    press(page, "Start a campaign with it")
    expect(page.locator("#heading")).to_contain_text("My Game")


def test_the_gm_screen_prints_on_one_page(server, screens):
    page = screens(server.link)
    for rules in built_in() | built_in("examples"):
        server.campaign(rules, rules).close()
        page.goto(f"{server.origin}/gm/c/{rules}/print/screen")
        assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1, rules


def test_notes_that_are_left_behind_are_kept(screens, server):
    with server.campaign("hestia") as game:
        game.do(c.AddCharacter("Ada"))
        gm = screens(server.link)
        gm.goto(f"{server.origin}/gm/c/friday/")
        press(gm, "Sheet of Ada")
        gm.locator("dialog textarea").press_sequentially("Afraid of geese.")
        gm.keyboard.press("Escape")
        gm.locator("#gm-notes textarea").press_sequentially("The abbot did it.")
        gm.get_by_label("All campaigns").click()
        gm.get_by_role("link", name="Friday").click()
        expect(gm.locator("#gm-notes textarea")).to_have_value("The abbot did it.")
        assert sheet(game, "Ada").notes == "Afraid of geese."


def test_a_skill_is_one_tap_and_a_request_is_announced_on_any_tab(screens, server):
    with server.campaign("hestia") as game:
        game.do(c.AddCharacter("Ada", {"skills": "haggling"}))
        game.do(c.SeatPlayer("Pat", ["Ada"]))
        phone = screens(server.invitation(game, "Pat"), phone=True)
        press(action(phone, "Skill test"), "Haggling")
        expect(phone.locator("dialog")).to_contain_text("21% to succeed")
        phone.keyboard.press("Escape")
        press(phone, "Log")
        game.do(c.Ask(c.Intent("save", given={"attribute": "might"})))
        expect(phone.locator("#notice")).to_contain_text("The GM asks for a roll: Save")
