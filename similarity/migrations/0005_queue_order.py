from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("similarity", "0004_queue")]

    operations = [migrations.AlterField("queueplace", "confidence", models.FloatField(db_index=True))]
