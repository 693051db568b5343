from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from groundwork.pages import route
from tunekin.manual.contents import IMAGES, INDEX, contents
from tunekin.manual.rendering import article
from tunekin.manual.search import search

HITS_SHOWN = 20
LONGEST_QUERY = 200


@route("manual/", "manual", method="GET")
def index(request: HttpRequest) -> HttpResponse:
    if query := request.GET.get("q", "").strip()[:LONGEST_QUERY]:
        context = {"query": query, "hits": search(query, HITS_SHOWN), "contents": contents().values()}
        return render(request, "manual/search.html", context)
    return render(request, "manual/index.html", {"article": article(INDEX, "")})


@route("manual/images/<str:name>", "manual-image", method="GET")
@cache_control(private=True, max_age=3600)
def image(request: HttpRequest, name: str) -> HttpResponse:
    for file in IMAGES.glob("*.png"):
        if file.name == name:
            return HttpResponse(file.read_bytes(), content_type="image/png")
    raise Http404("The manual has no such picture.")


@route("manual/tutorial.zip", "manual-examples", method="GET")
def examples(request: HttpRequest) -> FileResponse:
    """The demo's tunes and their labels, for a reader who cannot reach the server's folders."""
    demo, content = files("tunekin.demo"), BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr("labels.csv", (demo / "labels.csv").read_bytes())
        for tune in sorted((demo / "tunes").iterdir(), key=str):
            archive.writestr(f"tunes/{tune.name}", tune.read_bytes())
    content.seek(0)
    return FileResponse(content, as_attachment=True, filename="tutorial.zip")


@route("manual/<path:name>/", "manual-page", method="GET")
def page(request: HttpRequest, name: str) -> HttpResponse:
    if not (entry := contents().get(name)):
        raise Http404("The manual has no such page. Help, at the top, leads to its contents.")
    context = {"current": entry, "article": article(entry.file, entry.title), "contents": contents().values()}
    return render(request, "manual/page.html", context)
