"""Constructed recordings and scans, and what can be heard in a copy."""

from io import BytesIO

import numpy as np
from django.core.files.base import ContentFile

from corpus.attachments.marks import set_marks
from corpus.attachments.media_files import prepare_media
from corpus.attachments.operations import attach
from corpus.models import Attachment, MelodyRecord
from testbed.sounds import tones


def attached(melody_id, name, content, by):
    attachment, _ = attach(MelodyRecord.objects.get(pk=melody_id), ContentFile(content, name), by=by)
    prepare_media(attachment.media_id)
    return Attachment.objects.get(pk=attachment.pk)


def marked_recording(melody_id, by, lines=(440, 660), seconds=1.0):
    """An announcement at 2000 Hz, a tone for each of the two lines, and 3000 Hz after them."""
    attachment = attached(melody_id, f"Tape of {melody_id}.wav", tones([2000, *lines, 3000], seconds), by)
    set_marks(attachment, [seconds * place for place in (1, 2, 3)], by=by)
    return Attachment.objects.get(pk=attachment.pk)


def encoded(container, codec, title=""):
    import av

    file = BytesIO()
    with av.open(BytesIO(tones())) as given, av.open(file, "w", container) as written:
        written.metadata["title"] = title
        stream = written.add_stream(codec, 48000 if codec == "libopus" else 44100, layout="stereo")
        stream.bit_rate = 96000
        for frame in [*given.decode(), None]:
            written.mux(stream.encode(frame))
    return file.getvalue()


def pitches_in(copy, times):
    """The loudest frequency, to the nearest ten, in the tenth of a second after each time."""
    import av

    with av.open(BytesIO(copy)) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode()])
    parts = [samples[round(time * 48000) :][:4800] for time in times]
    return [10 * int(np.abs(np.fft.rfft(part, 4800)).argmax()) for part in parts]


def picture(form="PNG", colours=("red",), mode="RGB", size=(60, 40), **options):
    from PIL import Image

    first, *more = [Image.new(mode, size, colour) for colour in colours]
    first.save(
        file := BytesIO(), form, **options, **({"save_all": True, "append_images": more} if more else {})
    )
    return file.getvalue()
