"""A participant takes back all they have given."""

from django.db import transaction

from annotations.models import OutsideId, Participant, Publication, Round, RoundChange
from annotations.rounds.locks import lock_all_work, lock_shares
from groundwork.effects import Effects
from groundwork.files.downloads import discard_downloads
from groundwork.models import HeavyValue

WITHDREW = "A participant withdrew, and their answers were removed"


@transaction.atomic
def withdraw(participant: Participant) -> Effects:
    """Only an id from the link stays, tied to nothing, so that they can still be paid."""
    lock_shares(participant.round_id)
    lock_all_work(participant.pk)
    also = []
    if OutsideId.objects.filter(participant=participant).exists():
        also.append("The id in your link stays on the list for payment, with whether you had finished.")
    # The database deletes their assignments, ratings and history with this row.
    if Participant.objects.filter(pk=participant.pk).delete()[0]:
        participant.person.delete()
        if Round.objects.ended().filter(pk=participant.round_id).exists():
            _outdate_results(participant.round_id)
            also.append("Files that the researchers have already downloaded cannot be changed from here.")
    return Effects("You have withdrawn, and all your answers are removed.", also)


def _outdate_results(round_id: int) -> None:
    """Results follow a round's changes, but what was stored of the earlier ones must go."""
    RoundChange.objects.create(round_id=round_id, what=WITHDREW)
    Publication.objects.filter(rounds__contains=[round_id]).delete()
    HeavyValue.objects.all().delete()
    discard_downloads()
