"""What can happen. Everyone sees every event. Comments say what the fields `a` to `d` hold."""

from enum import IntEnum


class Happened(IntEnum):
    JOINED_PARTY = 0  # sheet
    TURN_BEGAN = 1  # turn number
    MOVE_ROLLED = 2  # faces as decimal digits: the first three, the rest
    GAUGE_ROSE = 3  # new space
    MOVED = 4  # from hex, to hex
    SENT_TO_TOWN = 5
    PRAYED = 6  # face given up
    RESTED = 7
    ADVENTURED = 8  # terrain, total
    QUEST_REVEALED = 9  # site, quest
    CHALLENGED = 10  # site, quest
    JOINED = 11  # site
    STAYED_OUT = 12  # site
    BOOSTED = 13  # dice bought
    CHECK_ROLLED = 14  # ones, blanks, fours and fives, sixes
    EXTRA_DIE = 15  # face
    QUEST_SOLVED = 16  # site, quest, total
    QUEST_FAILED = 17  # site, quest, total, progress markers
    TRAPPED = 18  # site
    REWARD_TAKEN = 19  # site, reward
    XP_GAINED = 20  # amount, new XP
    LEVEL_REACHED = 21  # level
    HEALED = 22  # amount, new life
    REGAINED = 23  # amount, new resources
    RESOURCES_LOST = 24
    DEFENDED = 25  # damage cancelled
    DAMAGED = 26  # amount, new life
    DIED = 27
    DIE_ROLLED = 28  # face, when everyone rolls one die
    REVIVED = 29
    DRAGON_ACTED = 30  # face, or 0 if easy mode cancels it
    RAMPAGED = 31  # face, or 0 if easy mode cancels it
    RAMPAGE_CANCELLED = 32
    BATTLE_BEGAN = 33  # 1 if the gauge began it
    REROLLED = 34
    SET_SIX = 35  # what the die was worth
    COMBINED_ATTACK = 36
    ATTACKED = 37  # total
    DRAGON_DAMAGED = 38  # amount, all damage so far
    GAME_ENDED = 39  # outcome
