from .captures import Circumstances as Circumstances, capture as capture, promote as promote
from .catalogue import Catalogue as Catalogue, Mismatch as Mismatch
from .documents import DocumentLabels as DocumentLabels, Ingested as Ingested, Skipped as Skipped, ingest as ingest
from .intake import Stored as Stored
from .offered import check_offered as check_offered
from .operations import Memories as Memories
from .working import Entry as Entry, Memory as Memory, Remembered as Remembered
