"""Names the agents that hooks bring in, so that thirty of one client can be told apart.

A name is the client's, then its branch or its mission, and a number if it is still not unique:
`claude@refunds`, `claude@add-coupon-codes`, `claude #2`. A person's prompt is never used, since
names reach a team's register and committed notes.
"""

from __future__ import annotations

import re
from itertools import count

from repotector.git.location import USUAL_MAIN_BRANCHES
from repotector.register.visits import Visit, Visits

_LONGEST_LABEL = 24
_GOAL_WORDS = 4


def named(visits: Visits, visit: Visit) -> Visit:
    """The visit under the name that it should have now. Call this inside a transaction.

    Once a name has a branch or a mission in it, it stays. A name that the agent chose always does.
    """
    if not visit.agent_key or "@" in visit.who:
        return visit
    client, label = re.sub(r" #\d+$", "", visit.who), _label(visit)
    stem = f"{client}@{label}" if label else client
    taken = {other.who for other in visits.live() if other.id != visit.id}
    if not label and visit.who not in taken:
        return visit
    candidates = (stem if number == 1 else f"{stem} #{number}" for number in count(1))
    return visit._replace(who=next(name for name in candidates if name not in taken))


def _label(visit: Visit) -> str:
    if visit.branch and visit.branch not in USUAL_MAIN_BRANCHES:
        # Tools put a long prefix before the part that differs, as in `claude/` or `worktree-`.
        return visit.branch.rpartition("/")[2].removeprefix("worktree-")[:_LONGEST_LABEL]
    goal = visit.mission["goal"] if visit.mission else visit.purpose
    return "-".join(re.findall(r"\w+", goal.lower())[:_GOAL_WORDS])[:_LONGEST_LABEL]
