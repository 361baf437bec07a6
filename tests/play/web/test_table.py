"""Playing in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests import kuhn
from tests.play.sessions import at_a_turn, finished, offering, seated, until
from tests.play.web.browsing import (
    ON_ITS_SIDE,
    PHONE,
    SMALL_PHONE,
    await_decision,
    fits_across,
    in_reach,
    move,
    overflowing,
    refused,
    resize,
    sees,
    serving,
    settled,
    sit,
    slow_answer,
    smallest_text,
)
from tests.tables import both_games, game_at
from turncoat import Game
from turncoat.core import registry
from turncoat.core.engine import Role
from turncoat.evaluation.replay import read_replay
from turncoat.play.debrief import losses, misdeeds
from turncoat.play.web.lobby import Lobby


def open_form(page, name, seed=5):
    page.goto(page.address)
    page.check(f"[value={name}]")
    page.fill("[name=seed]", str(seed))


def deal(page, lobby):
    page.click("#start")
    await_decision(page)
    return lobby.sessions[page.url.rpartition("/")[2]]


@both_games
def test_a_whole_game_is_played_by_clicking_and_saved(page, lobby, name, tmp_path):
    open_form(page, name)
    page.select_option("#all-others", "greedy")
    session = deal(page, lobby)
    page.select_option("#pace", "0")
    on_board = 0
    while await_decision(page):
        page.mouse.move(0, 0)
        spots = page.locator(".spot.legal")
        if on_board < 4 and spots.count():
            on_board += 1
            spots.last.click()
            page.mouse.move(0, 0)
            page.locator("#menu button").first.click()
        else:
            page.locator("button.move").last.click()
    assert on_board >= 3
    assert page.locator("#story li").all_text_contents() == session.state.history(0)
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(file := tmp_path / "game.json")
    assert read_replay(file).agents == ["person", *["greedy"] * 3]
    if not session.game.cooperative:
        page.click("#turn-over")
    expect(page.locator("#board")).to_be_visible()
    assert overflowing(page) == []


def test_the_form_shows_what_it_deals(page, lobby):
    open_form(page, "dead-of-winter")
    shown = {name: page.locator(f"select[name={name}]") for name in Game("dead-of-winter").options}
    for name, value in (("betrayer", "always"), ("mode", "cooperative")):
        shown[name].select_option(value)
    expect(shown["talk"]).to_have_value("false")
    expect(shown["betrayer"]).to_be_disabled()
    sees(page.locator("#settled"), "a cooperative game has no betrayer")
    expect(page.locator("#role-choice")).to_be_hidden()
    for name, value in (("mode", "standard"), ("players", "2")):
        shown[name].select_option(value)
    expect(shown["mode"]).to_have_value("cooperative")
    shown["talk"].select_option("true")
    sees(page.locator("#options"), "They may lie")
    values = {name: each.input_value() for name, each in shown.items() if each.is_enabled()}
    dealt = deal(page, lobby).game.options
    assert values == {name: str(dealt[name]).lower() for name in values}
    assert (dealt["players"], dealt["talk"]) == (2, True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dead-of-winter", {"revision": 0, "hardcore": True, "betrayer": "likely"}),
        ("dorasure", {"rules": "errata"}),
    ],
)
def test_the_variants_and_a_long_seed_are_dealt_as_chosen(page, lobby, name, options):
    open_form(page, name, seed := 10**18 + 1)
    for option, value in options.items():
        page.select_option(f"[name={option}]", str(value).lower())
    session = deal(page, lobby)
    assert (session.game.options, session.seed) == (Game(name, **options).options, seed)


def test_the_form_tells_the_objectives_apart_in_a_players_words():
    meanings = Game("dead-of-winter").narrator.choices("objective")
    assert meanings["weeks-of-darkness"] == "Survive 8 rounds."
    assert "takes a fuel card" in meanings["winter-has-come"]
    assert len(set(meanings.values())) == len(meanings)


def test_each_seat_may_be_any_style_and_says_what_it_is(page):
    open_form(page, "dead-of-winter")
    styles = Game("dead-of-winter").narrator.baselines()
    for seat, (name, description) in zip((1, 2, 3), list(styles.items())[-3:], strict=True):
        page.get_by_label(f"Who plays seat {seat}").select_option(name)
        sees(page.locator(".seat").nth(seat), description)
    page.route("**/api/sittings?*", lambda route: route.abort())
    with page.expect_request("**/api/sittings?*") as sent:
        page.click("#start")
    assert sent.value.post_data_json["agents"] == [None, *list(styles)[-3:]]
    sees(page.get_by_role("alert"), "does not answer")
    refused(page, "ERR_FAILED")


def test_the_person_chooses_to_betray_and_who_sits_where(page, lobby):
    open_form(page, "dead-of-winter")
    page.check("[value=traitor]")
    page.get_by_label("Who plays seat 2").select_option("")
    page.get_by_label("Who plays seat 3").select_option("random")
    sees(page.locator(".seat").last, "Any legal move")
    session = deal(page, lobby)
    assert [player.name for player in session.players] == ["veteran", "veteran", "person", "random"]
    assert session.state.roles()[2] == Role.TRAITOR
    sees(page.locator("#aim"), "You are the betrayer. To do: Morale at 0 (now ")
    page.click("#aim")
    sees(page.locator("#reader"), re.compile(r"Morale at 0now \d"))


def test_a_loyal_player_is_always_told_what_the_main_objective_lacks(page, lobby):
    sit(page, lobby, until(game_at("winter"), offering("Move the"), role=Role.LOYAL))
    sees(page.locator("#aim"), re.compile(r"loyal\. To do: Samples: at least 12 \(now \d+\)"))


def test_the_seed_fixes_the_heroes_that_were_left_open(page, lobby):
    parties = []
    for _ in range(2):
        open_form(page, "dorasure", 7)
        page.get_by_label("Seat 1's hero").select_option("ninja")
        parties.append(deal(page, lobby).game.options["heroes"])
    assert parties[0] == parties[1]
    assert parties[0][1] == "ninja"


def test_reading_never_acts(page, lobby):
    sit(page, lobby, session := at_a_turn())
    moment = session.moment
    for panel in ("Crisis", "Hand", "Colony", "Player 1"):
        spot = page.get_by_role("group", name=panel, exact=True).locator(".spot.legal").last
        spot.dblclick()
        expect(page.locator("#menu button").first).to_be_visible()
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
    settled(page)
    assert session.moment == moment


def test_a_half_made_action_is_cancelled_by_button_or_by_escape(page, lobby):
    sit(page, lobby, session := at_a_turn())
    parts, actions = page.locator("#board, #moves, #story"), list(session.actions)
    before = parts.all_text_contents()
    for words, cancel in (
        ("Move the", lambda: page.click("#cancel")),
        ("Put a card on the crisis", lambda: page.keyboard.press("Escape")),
    ):
        expect(page.locator("#cancel")).to_be_hidden()
        move(page, words).first.click()
        expect(page.locator("#cancel")).to_be_visible()
        cancel()
        expect(parts).to_have_text(before)
        assert session.actions == actions


@pytest.mark.parametrize("gesture", ["click", "tap", "enter"])
def test_a_gesture_made_twice_is_one_move(page, lobby, gesture):
    """The second half comes once the next moves are in place, and the page's clock stands still."""
    sit(page, lobby, session := at_a_turn())
    count, first = len(session.actions), page.locator("button.move").first
    box = first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate("() => { window.setTimeout = () => 0; }")
    first.focus()
    for half in (1, 2):
        if gesture == "click":
            page.mouse.move(x, y)
            page.mouse.down(click_count=half)
            page.mouse.up(click_count=half)
        else:
            page.touchscreen.tap(x, y) if gesture == "tap" else page.keyboard.press("Enter")
        expect(move(page, "Go to").first).to_be_visible()
        settled(page)
    assert len(session.actions) == count + 1


def test_any_move_is_a_few_keys_away_and_only_enter_plays(page, lobby):
    sit(page, lobby, session := at_a_turn(25))
    moment, focused = session.moment, page.locator("button.move:focus")
    page.keyboard.press("Tab")
    expect(focused).to_have_css("outline-width", "3px")
    for keys, words in (("e", "End the turn"), ("r3", "Request a card: education"), ("m", "Move")):
        page.keyboard.type(keys)
        expect(focused).to_have_accessible_name(re.compile(f"^{words}"))
    assert session.moment == moment
    page.keyboard.press("Enter")
    expect(move(page, "Go to").first).to_be_visible()
    page.keyboard.press("h")
    sees(focused, "hint")
    hinted = int(focused.get_attribute("data-action"))
    page.keyboard.press("Enter")
    settled(page)
    assert session.actions[moment + 1] == hinted


def test_a_slow_hint_shows_that_it_is_working_and_drops_no_click(page, lobby):
    sit(page, lobby, at_a_turn())
    with slow_answer(page, "sittings/.+/hint") as asked:
        page.click("#hint")
        asked()
        sees(page.locator("#working"), "veteran is thinking")
        move(page, "Move the").first.click()
        expect(move(page, "Go to").first).to_be_visible()


def test_the_agents_play_on_after_a_failed_request(page, lobby):
    sit(page, lobby, session := at_a_turn())
    page.route(re.compile("/advance"), lambda route: route.abort(), times=1)
    move(page, "End the turn").click()
    with page.expect_response(re.compile("/advance")):
        pass
    assert await_decision(page)
    assert page.locator("#story li").all_text_contents() == session.state.history(0)
    expect(page.locator("#error")).to_be_hidden()
    refused(page, "ERR_FAILED")


def test_the_others_turns_can_be_paused_and_read_and_are_then_summed_up(page, lobby):
    sit(
        page,
        lobby,
        session := until(
            game_at("winter"),
            lambda s: s.state.record.round == 2 and offering("End")(s),
            others="greedy",
        ),
    )
    page.select_option("#pace", "1200")
    move(page, "End the turn").click()
    page.click("#pause")
    sees(page.locator("#pause"), "Go on")
    page.select_option("#pace", "0")
    page.evaluate("story.scrollTop = 0")
    with slow_answer(page, "sittings/.+/advance") as asked:
        page.click("#pause")
        asked()
        page.get_by_role("group", name="Colony", exact=True).locator(".spot").last.click()
    assert await_decision(page) and session.recap
    expect(page.locator("#menu")).to_be_visible()
    expect(page.locator("#facts li")).to_have_text([line.sentence for line in session.recap])
    assert in_reach(page, "#facts li") == len(session.recap)
    page.locator("#recap .enlarge").click()
    assert in_reach(page, "#story li") > 25


def test_the_accused_hears_the_charge_and_answers_before_the_vote(page, lobby):
    def accused(session):
        return session.state.record.accused == 0 and offering("Say no more", 'Say "I hold')(session)

    resize(page, PHONE)
    sit(page, lobby, session := until(Game("dead-of-winter"), accused, others="random"))
    sees(page.locator("#facts"), "calls a vote to exile player 0")
    assert in_reach(page, "button.move") == len(session.view().legal_actions)
    sees(move(page, "I hold nothing"), re.compile("true|a lie"))
    move(page, "I suspect player 2").tap()
    expect(move(page, "I suspect")).to_have_count(0)
    move(page, "Say no more").tap()
    expect(move(page, "Keep player 0")).to_be_visible()
    sees(page.locator("#facts"), "exile player 0. Player 0 suspects player 2.")


def test_the_story_stays_where_it_is_being_read(page, lobby):
    sit(page, lobby, at_a_turn(31))
    page.click("#close-recap")
    page.evaluate("story.scrollTop = 0")
    move(page, "Request").first.click()
    page.click("#cancel")
    move(page, "Search").first.click()
    sees(page.locator("#story"), "searches")
    settled(page)
    assert page.evaluate("story.scrollTop") == 0


def test_a_ban_is_shown_and_a_reload_keeps_the_pace_and_the_adviser(page, lobby):
    sit(page, lobby, until(game_at("winter"), lambda s: s.state.record.no_moves, others="greedy"))
    sees(page.locator("#aim"), "Nobody may move for ")
    page.select_option("#pace", "1200")
    page.select_option("#adviser", "greedy")
    page.reload()
    await_decision(page)
    assert (page.input_value("#pace"), page.input_value("#adviser")) == ("1200", "greedy")


def test_a_lost_server_is_told_beside_the_moves_and_only_while_it_is_lost(page, lobby):
    resize(page, PHONE)
    sit(page, lobby, at_a_turn())
    reached, box = (
        in_reach(page, "button.move, #tabs button"),
        page.locator("#moves").bounding_box(),
    )
    page.route("**/api/**", lambda route: route.abort())
    page.tap("#hint")
    sees(page.get_by_role("alert"), "does not answer")
    assert in_reach(page, "button.move, #tabs button") == reached
    assert page.locator("#moves").bounding_box() == box
    page.unroute_all()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.complaints[:] = [each for each in page.complaints if "ERR_FAILED" not in each]


def test_a_tab_follows_what_is_played_elsewhere_and_a_reload_loses_nothing(page, lobby):
    sit(page, lobby, session := at_a_turn())
    session.act(int(move(page, "Move the").first.get_attribute("data-action")))
    expect(move(page, "Go to").first).to_be_visible()
    parts = page.locator("#board, #moves, #story, #cancel:visible")
    before = parts.all_text_contents()
    page.reload()
    expect(parts).to_have_text(before)


@pytest.mark.parametrize("size", [SMALL_PHONE, ON_ITS_SIDE], ids=str)
def test_both_answers_to_a_crossroads_vote_are_in_reach_on_a_small_screen(page, lobby, size):
    def voting(session):
        record = session.state.record
        return record.round == 3 and record.dilemma and "A vote." in session.view().text

    resize(page, size)
    sit(page, lobby, until(Game("dead-of-winter", revision=0), voting, seed=2))
    assert in_reach(page, "button.move") == 2
    sees(page.locator("#caption"), re.compile(r"Crossroads for player \d, with the .+ at the"))
    assert fits_across(page)


def test_a_phone_has_text_that_can_be_read_and_a_tab_for_the_moves(page, lobby):
    resize(page, PHONE)
    sit(page, lobby, session := at_a_turn(31))
    assert (smallest_text(page) >= 11, overflowing(page), fits_across(page)) == (True, [], True)
    heights = [panel.bounding_box()["height"] for panel in page.locator("#board > svg").all()[3:9]]
    empty = [not session.state.record.present[place] for place in range(1, 7)]
    assert [height < 50 for height in heights] == empty
    assert in_reach(page, "button.move") >= 12
    page.tap("#close-recap")
    page.tap("#tabs [data-pane=moves]")
    assert in_reach(page, "button.move") >= 25


def test_dorasure_shows_a_checks_odds_and_the_battles_table_on_a_phone_too(page, lobby):
    resize(page, PHONE)
    sit(page, lobby, until(game_at("dorasure"), offering("Challenge")))
    sees(move(page, "Challenge").first, re.compile(r"\d+% (alone|to succeed)"))
    sees(page.locator("#aim"), re.compile(r"Solve the quests \(\d of 5\).*: life \d/\d"))
    assert in_reach(page, "#aim strong") == 1
    assert (smallest_text(page) >= 11, overflowing(page)) == (True, [])
    sit(page, lobby, until(game_at("dorasure"), lambda session: session.state.record.battle))
    sees(page.locator("#board"), re.compile(r"\d+%5 or moredragon takes 2"))
    assert (smallest_text(page) >= 11, overflowing(page)) == (True, [])


def test_the_end_tells_roles_and_reasons_and_links_each_misdeed(page, lobby):
    for seed in range(100):
        session = finished(seated(game_at("winter-5-betrayed"), seed, role=Role.LOYAL))
        found = misdeeds(list(session.replay().states(session.game)))
        sabotage = [moment for moment in found if moment.kind == "sabotage"]
        if sabotage and any(session.state.rewards()) and not session.state.rewards()[0]:
            break
    sit(page, lobby, session)
    debrief, traitor = page.locator("#debrief"), session.state.roles().index(Role.TRAITOR)
    sees(page.locator("#ending"), re.compile(r"Player 0 \(you\), loyal, losesMissed: \w+"))
    sees(debrief, "You loseMissed: ")
    sees(debrief, f"The betrayer was player {traitor}.")
    expect(debrief.locator(".seats .checklist")).to_have_count(5)
    expect(debrief.locator(".losses li")).to_have_text([text for _, text in losses(session.state)])
    expect(debrief.locator(".misdeeds a")).to_have_count(len(found))
    debrief.get_by_role("link", name="Sabotage").first.click()
    sees(page.locator("#position"), f"{sabotage[0].step} /")
    sees(page.locator(".move.chosen"), "on the crisis")
    page.go_back()
    sees(debrief, "The betrayer was")


def test_the_end_says_so_if_nobody_lied(page, lobby):
    sit(page, lobby, finished(seated(Game("dead-of-winter", betrayer="never"), 0)))
    sees(page.locator("#debrief"), re.compile("There was no betrayer.*Nobody lied about a crisis"))


def test_a_game_from_outside_with_no_picture_is_played_and_replayed(page, monkeypatch):
    monkeypatch.setitem(registry._registered, "kuhn", kuhn.ENGINE)
    with serving(Lobby()) as address:
        page.goto(address)
        page.check("[value=kuhn]")
        page.click("#start")
        sees(page.locator("#board"), "Cards [")
        move(page, "bet").click()
        sees(page.locator("#ending"), re.compile("wins|loses|scores 0.75"))
        page.click("#review")
        sees(page.locator("#position"), "0 / 2")
        settled(page)
        page.goto("about:blank")
