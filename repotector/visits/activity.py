"""What any call by a visit's holder does: it keeps the visit alive, and collects its messages."""

from __future__ import annotations

from contextlib import suppress

from repotector.base.errors import RepotectorError
from repotector.register.mailbox import address_of, has_local_mail
from repotector.workspace.workspace import Workspace

# The command's answer is out already, and its caller is waiting for the exit.
_TIMEOUT_SECONDS = 1


def messages_for(workspace: Workspace, visit_id: str) -> list[str]:
    """Takes the messages that wait for the visit. If the register fails, they wait on."""
    with suppress(RepotectorError):
        if visit := workspace.register.visits.get(visit_id):
            return workspace.register.mailbox.take(address_of(visit))
    return []


def note_activity(workspace: Workspace, named: str) -> list[str]:
    """Renew the `named` visit, or the one opened here by hand, and give its messages.

    A lapsed visit is not reopened.
    """
    location = workspace.repo.location
    with suppress(RepotectorError):
        register = workspace.open_register(_TIMEOUT_SECONDS)
        # Mostly no renewal is due, which a team's clone can tell without connecting.
        nearest = register.copy or register
        live = nearest.visits.live()
        if named:
            meant = [visit for visit in live if visit.id == named]
        else:
            meant = [each for each in live if each.is_by_hand_in(location.root)]
        if len(meant) != 1:
            return []
        address = address_of(meant[0])
        if not (meant[0].is_due_renewal(nearest.now()) or has_local_mail(location, address)):
            return []
        reached = register.reachable()
        reached.visits.renew(meant[0])
        if reached.is_shared:
            from repotector.visits.unpushed import post_work
            from repotector.workspace.register_access import using

            with using(workspace, reached):
                post_work(workspace, meant)
        return reached.mailbox.take(address)
    return []
