"""A window in the screen's corner, from which the files named as arguments are dragged.

Debian's own Python runs it, since GTK's bindings have no wheel.
"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

addresses = [Path(name).as_uri() for name in sys.argv[1:]]
window = Gtk.Window(type=Gtk.WindowType.POPUP)
window.move(1450, 850)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda window, context, data, *_: data.set_uris(addresses))
window.connect("map-event", lambda *_: print("shown", flush=True))
window.show()
Gtk.main()
