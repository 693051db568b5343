"""Whose turn it is in an open round. Each lock lasts until the transaction ends.

Raters share a round, and a curator who changes it has it alone. These are advisory locks, which are given in
the order they were asked for: on the round's row, a stream of raters could keep a curator waiting for ever.
"""

from django.db import connection

from annotations.models import Round
from groundwork.errors import Refused
from groundwork.locks import take_turn

_ROUNDS = int.from_bytes(b"rnd") << 32
_RATERS = int.from_bytes(b"rtr") << 32
_SHARES = int.from_bytes(b"shr") << 32


def lock_round(round_id: int) -> None:
    take_turn(_ROUNDS + round_id)


def hold_round(round_: Round, status: str) -> None:
    """Hold a round for this transaction, and refuse unless it has this status."""
    lock_round(round_.pk)
    try:
        round_.refresh_from_db(from_queryset=Round.objects.select_for_update(no_key=True))
    except Round.DoesNotExist:
        raise Refused(f"“{round_}” has just been deleted by someone else.") from None
    if round_.status != status:
        now = "still a draft" if round_.status == Round.Status.DRAFT else f"already {round_.status}"
        raise Refused(f"The round is {now}.")


def lock_shares(round_id: int) -> None:
    """Participants join, get their pairs and withdraw one at a time, while others go on rating."""
    take_turn(_ROUNDS + round_id, shared=True)
    take_turn(_SHARES + round_id)


def lock_work(assignment_id: int, rater_id: int) -> None:
    """A share of the round, and then all of the rater's work, since form and mode span comparisons."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT pg_advisory_xact_lock_shared(%s + round_id) FROM annotations_comparison
                   WHERE id = (SELECT comparison_id FROM annotations_assignment WHERE id = %s);
               SELECT pg_advisory_xact_lock(%s)""",
            [_ROUNDS, assignment_id, _RATERS + rater_id],
        )


def lock_all_work(rater_id: int) -> None:
    """The same in all of the rater's open rounds."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT pg_advisory_xact_lock_shared(%s + id) FROM annotations_round
                   WHERE status = 'open' AND id IN (SELECT round_id FROM annotations_comparison c
                       JOIN annotations_assignment a ON a.comparison_id = c.id WHERE rater_id = %s)
                   ORDER BY id;
               SELECT pg_advisory_xact_lock(%s)""",
            [_ROUNDS, rater_id, _RATERS + rater_id],
        )
