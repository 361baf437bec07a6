"""The pending question, and what each legal action means, in words."""

from turncoat.compiler.language import nth_bit
from turncoat.dead_of_winter.actions import Act, family, split
from turncoat.dead_of_winter.content import SURVIVOR_POWERS
from turncoat.dead_of_winter.rules.board import clockwise
from turncoat.dead_of_winter.rules.crossroads import outcome_of
from turncoat.dead_of_winter.rules.flow import chosen
from turncoat.dead_of_winter.rules.powers import wielders
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, Purpose, State
from turncoat.dead_of_winter.text.narration import claim, player
from turncoat.dead_of_winter.text.wording import Wording
from turncoat.dead_of_winter.vocabulary import Symbol, word

# For each question: how it is put, and how an answer reads. `{}` is what the answer names.
QUESTIONS = {
    Do.TURN: ("Take an action, or end the turn.", ""),
    Do.SEARCH: ("Which card does {who} keep?", "Keep {}"),
    Do.DRAFT: ("Which survivor to keep?", "Keep {}"),
    Do.EQUIP: ("Which card to equip?", "Equip {}"),
    Do.CONTRIBUTE: ("Which card goes on the crisis?", "Put {} on the crisis"),
    Do.DONATE: ("Which card goes to the main objective?", "Give {} to the main objective"),
    Do.SPEND: ("Which card does {who} spend?", "Spend {}"),
    Do.GIVE: ("{active} asks for a card: {symbol}.", "Give {}"),
    Do.TRIBUTE: ("Give the card that the main objective takes this round?", "Give {}"),
    Do.DISCARD: ("Which card to discard?", "Discard {}"),
    Do.HANDED_ITEM: ("What does {who} hand off?", "Hand off {}"),
    Do.RESCUE: ("Does {who} take an outsider?", "Take {}"),
    Do.USER: ("Which survivor does it?", "Do it with {}"),
    Do.MODEL: ("Whose ability does {who} use?", "Use the ability of {}"),
    Do.BEARER: ("Who equips it?", "Equip it to {}"),
    Do.GIVER: ("Who hands something off?", "Hand off from {}"),
    Do.RECEIVER: ("Who receives it?", "Hand it to {}"),
    Do.ASSAILANT: ("Who attacks?", "Attack with {}"),
    Do.VICTIM: ("Whom does {who} attack?", "Attack {}"),
    Do.PATIENT: ("Who is treated?", "Treat {}"),
    Do.PASSED: ("Which survivor passes to the left?", "Pass on {}"),
    Do.CHILLED: ("Which survivor is frostbitten?", "Put frostbite on {}"),
    Do.DESTINATION: ("Where does {who} go?", "Go to {}"),
    Do.REFUGE: ("Where does {who} go into exile?", "Go to {}"),
    Do.ARRIVAL: ("Where does the new survivor start?", "Start at {}"),
    Do.DECK: ("Which deck's top card to see?", "Look at {}"),
    Do.KILL: ("Which zombie does {who} kill?", "Kill one at {}"),
    Do.BUILD: ("Where does the barricade go?", "Build at {}"),
    Do.PULL: ("Which zombie is attracted?", "Attract one from {}"),
    Do.DROP: ("Where does the zombie arrive?", "Bring it to {}"),
    Do.RAISED_DIE: ("Which die is raised?", "Raise {}"),
    Do.REROLLED_DIE: ("Which die is rerolled?", "Reroll {}"),
    Do.CHANGED_DIE: ("Which die is changed?", "Change {}"),
    Do.NEW_FACE: ("What does it become?", "Make it {}"),
    Do.LOWERED_DIE: ("Which of their dice is lowered?", "Lower {}"),
    Do.ASKED: ("Whom to ask?", "Ask {}"),
    Do.ACCUSED: ("Whom to put to the vote?", "Call a vote on {}"),
    Do.MARK: ("On which player?", "Choose {}"),
    Do.RISK_BITE: ("The bite spreads to {who}. Roll exposure?", "Let them die|Roll exposure"),
    Do.HEAL_FROSTBITE: ("What is healed on {who}?", "Heal wounds|Heal frostbite"),
    Do.SWAP_CRISES: ("Swap the next two crises?", "Keep their order|Swap them"),
    Do.CROSSROADS: ("{matter}", ""),
    Do.VOTE: ("A vote. {matter}", ""),
    Do.BREAK_TIE: ("The vote is tied, and this player decides. {matter}", ""),
    Do.SPEAK: ("Before the vote on {accused}, what does this player tell the table?", ""),
    Do.HAND_OVER: ("{active} asks for equipment, for {who}. Hand it over?", "Hand over {}"),
}
ASKING = {
    Do.GIVER: ("Who hands something off, or is asked to?", "Ask {} for equipment"),
    Do.HANDED_ITEM: ("What is {who} asked for?", "Ask for {}"),
    Do.RECEIVER: ("Who would receive it?", "Ask for it for {}"),
}
"""A hand-off's questions, where the equipment is another player's."""
PURPOSES = {
    Purpose.CONSENT: ("{active} offers equipment to {who}. Take it?", "Take {}"),
    Purpose.CRISIS: ("Whose equipment goes on the crisis?", "Take it from {}"),
    Purpose.SWAP: (
        "There is no room outside for {who}. Who returns to the colony to make some?",
        "Swap places with {}",
    ),
}
LEADER = ("Which survivor leads? The most influential leader starts.", "Keep {} as leader")
PASSES = {
    Do.TURN: "End the turn",
    Do.GIVE: "Refuse",
    Do.HAND_OVER: "Refuse",
    Do.SPEAK: "Say no more",
    Do.PULL: "Attract no more",
    Do.REROLLED_DIE: "Roll the dice picked up",
}
PLAIN = {
    Act.CLEAN: "Clean the waste",
    Act.ATTRACT: "Attract zombies",
    Act.ASSAULT: "Attack another player's survivor",
    Act.FEED_DIE: "Spend 1 food to raise a die",
    Act.EQUIP: "Equip a card",
    Act.HAND_OFF: "Hand off equipment",
    Act.CONTRIBUTE: "Put a card on the crisis",
    Act.DONATE: "Give a card to the main objective",
    Act.CALL_VOTE: "Call a vote to exile a player",
    Act.NOISE: "Make noise to see another card",
    Act.RUMMAGE: "Look further without noise",
    Act.FLOODLIGHT: "Make one noise to see several cards",
}
WITH_SURVIVOR = {
    Act.MOVE: "Move the {}",
    Act.ATTACK: "Attack a zombie with the {}",
    Act.SEARCH: "Search with the {}",
}


def _bearers(view: State, action: int) -> int:
    """The survivors whose equipment a hand-off's question, or an answer to it, may be about."""
    step = top(view)
    if step.kind != Do.GIVER:
        return 1 << step.who
    if split(action)[0] == Act.PLAYER:
        return view.seats[clockwise(view, step.seat, action - Act.PLAYER)].party
    return step.options


def _phrases(view: State, words: Wording, action: int = Act.PASS) -> tuple[str, str]:
    step = top(view)
    if step.kind in ASKING and _bearers(view, action) & ~view.seats[step.seat].party:
        return ASKING[Do(step.kind)]
    if step.kind == Do.DRAFT and step.count == 0 and words.content.profile.leaders:
        return LEADER
    return PURPOSES.get(Purpose(step.purpose)) or QUESTIONS[Do(step.kind)]


def question(view: State, words: Wording, sides: bool = True) -> str:
    """The pending question, with a crossroads card's `sides` or not. It names nothing hidden."""
    step = top(view)
    matter = ""
    if view.accused != NONE:
        matter = f"Exile {player(view.accused)}?"
    elif view.dilemma:
        yes, no = _side(view, words, 1), _side(view, words, 0)
        matter = words.stories[view.dilemma].text + f" Yes: {yes}. No: {no}." * sides
    return _phrases(view, words)[0].format(
        who=f"the {words.survivors.get(step.who)}",
        active=player(view.turn.seat).capitalize(),
        symbol=word(Symbol(step.extra)) if step.kind == Do.GIVE else "",
        accused=player(view.accused),
        matter=matter,
    )


def _side(view: State, words: Wording, answer: int) -> str:
    if view.accused != NONE:
        return f"{'Exile' if answer else 'Keep'} {player(view.accused)}"
    story, price = words.stories[view.dilemma], words.content.crossroads[view.dilemma].price
    needs = f"needs {words.goal(price)}; " if answer and price.count else ""
    effects = words.outcome(outcome_of(view.dilemma, answer))
    return f"{(story.yes if answer else story.no).text} ({needs}{effects})"


def _turn_action(view: State, words: Wording, act: Act, number: int) -> str:
    if act in WITH_SURVIVOR:
        return WITH_SURVIVOR[act].format(
            words.survivors[nth_bit(view.seats[view.seat].party, number)]
        )
    if act == Act.ABILITY:
        power = SURVIVOR_POWERS + nth_bit(view.seats[view.seat].party, number)
        return f"Use {words.power_name(power)} ({words.power(power)})"
    if act == Act.BARRICADE:
        return f"Barricade {words.entrance(number)}"
    if act == Act.REQUEST:
        return f"Request a card: {word(Symbol(number))}"
    if act == Act.CLAIM:
        return f'Say "{claim(number)}"'
    if act == Act.SUSPECT:
        return f'Say "I suspect {player(clockwise(view, view.seat, number) if number else NONE)}."'
    if act == Act.DIE:
        return f"Spend the die showing {number + 1} next"
    verb = "Use the" if wielders(view, words.content, view.seat, number) else "Play"
    return f"{verb} {words.items[number]} ({words.power(number)})"


def _named(view: State, words: Wording, act: Act, action: int) -> str:
    step = top(view)
    if act == Act.PLAYER and family(step.kind) != Act.PLAYER:
        return f"a survivor of {player(clockwise(view, view.seat, action - act))}"
    choice = chosen(view, step, action)
    if step.kind == Do.DRAFT:
        return f"the {words.survivors[view.seats[view.seat].secrets.offered[choice]]}"
    if act == Act.SURVIVOR:
        return f"the {words.survivors[choice]} at the {words.places[view.survivors[choice].place]}"
    if act == Act.PLACE:
        return f"the {words.places[choice]}"
    if act == Act.ENTRANCE:
        return words.entrance(choice)
    if act == Act.DIE:
        return f"a {choice + 1}" if step.kind == Do.NEW_FACE else f"a die showing {choice + 1}"
    return player(choice) if act == Act.PLAYER else words.items[choice]


def meaning(view: State, words: Wording, action: int) -> str:
    """What a legal action means right now."""
    kind, (act, number) = Do(top(view).kind), split(action)
    if act == Act.PASS:
        return PASSES.get(kind, "Decline")
    if act == Act.FEED_DIE and view.seats[view.seat].exiled:
        return "Spend a food card to raise a die"
    if act == Act.HAND_OFF and words.content.profile.equipment_on_request:
        return "Hand off equipment, or ask for another player's"
    if act in PLAIN:
        return PLAIN[act]
    if kind in (Do.TURN, Do.SPEAK):
        return _turn_action(view, words, act, number)
    answer = _phrases(view, words, action)[1]
    if act in (Act.NO, Act.YES):
        return answer.split("|")[act - Act.NO] if answer else _side(view, words, act - Act.NO)
    return answer.format(_named(view, words, act, action))
