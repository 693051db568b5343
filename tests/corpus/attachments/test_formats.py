from io import BytesIO

import pytest
from PIL import Image

from corpus.attachments import checking
from corpus.attachments.formats import images, pdf, sound
from corpus.notation.sources import Source
from groundwork.errors import Refused
from testbed.sounds import tones
from tests.corpus.attachments.recorded import encoded, picture, pitches_in


def checked(content):
    return checking.checked(Source("wrongly named.txt", lambda: BytesIO(content)))


@pytest.mark.parametrize(
    ("container", "codec", "media_type"),
    [
        ("wav", "pcm_s24le", "audio/wav"),
        ("aiff", "pcm_s16be", "audio/aiff"),
        ("flac", "flac", "audio/flac"),
        ("mp3", "libmp3lame", "audio/mpeg"),
        ("ipod", "aac", "audio/mp4"),
        ("ogg", "libopus", "audio/ogg"),
        ("asf", "wmav2", "audio/x-ms-wma"),
    ],
)
def test_any_stretch_of_a_listening_copy_has_the_sound_of_its_time_and_no_tags(container, codec, media_type):
    with checked(encoded(container, codec, "Hidden title")) as file:
        assert (file.facts.media_type, round(file.facts.seconds)) == (media_type, 2)
        sound.write_copy(file.path, file.path.with_name("copy"), lambda seconds: None)
        copy = file.path.with_name("copy").read_bytes()
    assert b"Hidden" not in copy
    assert {copy[at : at + 2] for at in range(0, len(copy), sound.FRAME_BYTES)} == {b"\xff\xfb"}
    assert sound.seconds_of(len(copy)) == pytest.approx(2, abs=0.15)
    part = sound.stretch(0.8, 1.4, len(copy))
    start = sound.seconds_of(part.start)
    assert pitches_in(copy[part.start : part.stop], [0.8 - start, 1.1 - start]) == [440, 660]


@pytest.mark.parametrize(
    ("form", "mode", "colours", "options"),
    [
        ("PNG", "RGBA", [(0, 0, 0, 0)], {}),
        ("JPEG", "CMYK", [(0, 0, 0, 0)], {}),
        ("GIF", "RGB", ["white"], {}),
        ("WEBP", "RGB", ["white"], {}),
        ("TIFF", "1", [1, 0], {"compression": "group4"}),
        ("TIFF", "I;16", [65535, 0], {}),
        ("PDF", "RGB", ["white", "black"], {}),
    ],
)
def test_each_page_of_a_scan_becomes_a_jpeg(form, mode, colours, options):
    with checked(picture(form, colours, mode, **options)) as file:
        assert file.facts.pages == len(colours)
        copies = list((pdf if form == "PDF" else images).page_copies(file.path, file.facts.pages))
    middles = [Image.open(BytesIO(copy), formats=["JPEG"]).convert("L").getpixel((20, 20)) for copy in copies]
    assert middles == pytest.approx([255, 0][: len(colours)], abs=3)


def test_a_photograph_is_turned_as_the_camera_says():
    exif = Image.Exif()
    exif[0x112] = 6
    with checked(picture("JPEG", exif=exif)) as file:
        assert Image.open(BytesIO(next(images.page_copies(file.path, 1)))).size == (40, 60)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "It is empty"),
        (b"<html><script>alert(1)</script></html>", "not that of a recording or a scan"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "not that of a recording"),
        (b"#EXTM3U\n#EXTINF:1,\nsong.mp3\n", "not that of a recording"),
        (b"MThd\0\0\0\6\0\0\0\1\0\x60", "not that of a recording"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "Save it as JPEG"),
        (tones()[:44], "holds no sound"),
        (picture("PDF")[:200], "PDF, but is damaged"),
        (picture("JPEG", size=(900, 900))[:3000], "image, but is damaged"),
        (tones(seconds=2), "larger than 1 GB"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_what_is_refused(content, cause, monkeypatch):
    monkeypatch.setattr(checking, "MOST_BYTES", 50_000)
    with pytest.raises(Refused, match=cause), checked(content):
        pass
