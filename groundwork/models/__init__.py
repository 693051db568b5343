from groundwork.models.derived import DerivedRow, DerivedValue, HeavyValue
from groundwork.models.files import FilePart, StoredFile
from groundwork.models.jobs import Job
