from secrets import token_urlsafe
from typing import Any

from django.db import migrations


def generate(apps: Any, schema_editor: Any) -> None:
    apps.get_model("tunekin", "SecretKey").objects.create(value=token_urlsafe(64))


class Migration(migrations.Migration):
    dependencies = [("tunekin", "0001_initial")]
    operations = [migrations.RunPython(generate, migrations.RunPython.noop)]
