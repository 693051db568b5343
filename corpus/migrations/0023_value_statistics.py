from django.db import migrations

# Taken one by one, the columns make PostgreSQL expect a hundredth of the melodies that a filter finds.
STATISTICS = """
CREATE STATISTICS values_together (mcv) ON field_id, key, low, high FROM corpus_fieldvalue;
ALTER STATISTICS values_together SET STATISTICS 1000;
"""


class Migration(migrations.Migration):
    dependencies = [("corpus", "0022_recovery")]

    operations = [migrations.RunSQL(STATISTICS, "DROP STATISTICS values_together")]
