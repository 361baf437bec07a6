"""In a real Chromium, a press plays what it was on when it began."""

import pytest
from playwright.sync_api import expect

from tests.play.sessions import at_a_turn, offering, until
from tests.play.web.browsing import (
    DESK,
    PHONE,
    TABLET,
    in_reach,
    move,
    resize,
    sees,
    settled,
    sit,
)
from tests.tables import game_at

PLACES = """top => {
    const list = document.getElementById("moves");
    list.scrollTop = top;
    return [...list.querySelectorAll("button.move")].flatMap(button => {
        const { left, top, width, height } = button.getBoundingClientRect();
        const [x, y] = [left + width / 2, top + height * 0.85];
        const visible = button.contains(document.elementFromPoint(x, y));
        return visible ? [[Number(button.dataset.action), x, y]] : [];
    });
}"""
LIFT = "dispatchEvent(new PointerEvent('pointermove'))"


def standing_still(session):
    """From now on the session only notes what is played, so that every move can be tried."""
    session.act = (played := []).append
    return played


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def boxes(page):
    return page.eval_on_selector_all(
        "button.move", "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


@pytest.mark.parametrize("size", [PHONE, TABLET, DESK], ids=str)
def test_every_move_is_played_by_a_tap_on_its_coordinates(page, lobby, size):
    """On the desk, every other one is a click."""
    resize(page, size)
    roaming = until(game_at("dorasure"), lambda session: len(session.view().legal_actions) > 10)
    for session in (roaming, at_a_turn(25)):
        sit(page, lobby, session)
        played, meant = standing_still(session), []
        for scrolled in range(0, 800, 150):
            while left := [at for at in page.evaluate(PLACES, scrolled) if at[0] not in meant]:
                action, x, y = left[0]
                meant.append(action)
                with page.expect_response("**/act?*"):
                    mouse = size == DESK and len(meant) % 2
                    page.mouse.click(x, y) if mouse else page.touchscreen.tap(x, y)
                page.wait_for_function(f"() => {LIFT} && dock.ariaBusy == 'false'")
        assert played == meant
        assert sorted(meant) == session.view().legal_actions
        if size != DESK:
            sides = page.eval_on_selector_all(
                "button, select",
                "all => all.flatMap(each => [each.offsetWidth, each.offsetHeight])",
            )
            assert min(filter(None, sides)) >= 44


def test_a_move_that_slides_under_a_finger_is_not_played(page, lobby):
    resize(page, PHONE)
    sit(page, lobby, session := at_a_turn(25))
    played, (x, y) = standing_still(session), middle(page.locator("button.move").first)
    page.evaluate("""addEventListener("pointerdown", ({ target }) => {
        target.closest(".group").hidden = true;
    }, { once: true })""")
    with page.expect_event("console") as clicked:
        page.evaluate(
            "addEventListener('click', e => console.log(e.target.closest('.move').tagName))"
        )
        page.touchscreen.tap(x, y)
    settled(page)
    page.complaints.remove(clicked.value.text)
    assert (clicked.value.text, played) == ("BUTTON", [])


def test_a_tap_that_closes_a_card_plays_nothing_and_a_quick_one_on_it_does_what_it_says(
    page, lobby
):
    resize(page, PHONE)
    sit(page, lobby, session := at_a_turn())
    played = standing_still(session)
    page.evaluate("() => { window.setTimeout = () => 0; }")
    crisis = page.get_by_role("group", name="Crisis", exact=True).locator(".spot")
    crisis.tap()
    page.touchscreen.tap(*middle(move(page, "End the turn")))
    expect(page.locator("#menu")).to_be_hidden()
    crisis.tap()
    with page.expect_response("**/act?*"):
        page.touchscreen.tap(*middle(page.locator("#menu button")))
    assert played == [int(move(page, "Put a card").get_attribute("data-action"))]


def test_a_hint_shifts_no_move(page, lobby):
    for size in (PHONE, DESK):
        resize(page, size)
        sit(page, lobby, at_a_turn(25))
        page.select_option("#adviser", "trained")
        before = boxes(page)
        page.tap("#hint")
        sees(page.locator(".move.chosen"), "%")
        assert boxes(page) == before


def test_the_marked_move_is_always_in_view_and_space_plays_none(page, lobby):
    resize(page, (1280, 560))
    sit(page, lobby, session := at_a_turn(25))
    played = standing_still(session)
    for _ in range(page.locator(".group").count()):
        page.keyboard.press("ArrowDown")
        assert in_reach(page, "button.move:focus") == 1
    page.keyboard.press("Space")
    settled(page)
    assert played == []


def test_a_cards_own_pop_up_puts_it_on_the_crisis(page, lobby):
    sit(
        page,
        lobby,
        session := until(game_at("winter"), offering("Put a card", "Play starting junk")),
    )
    page.get_by_role("group", name="Hand").get_by_role("button", name="Starting junk").click()
    page.mouse.move(0, 0)
    page.locator("#menu").get_by_role("button", name="Put starting junk on the crisis").click()
    expect(page.locator("#story li").last).to_have_text("The card is starting junk.")
    assert session.state.record.seats[0].given.count == 1
