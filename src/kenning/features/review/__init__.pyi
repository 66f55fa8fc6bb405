from .annotating import Annotated as Annotated, annotated_draft as annotated_draft, annotated_review as annotated_review
from .bases import Bases as Bases, likely_bases as likely_bases
from .companions import Companion as Companion
from .explaining import Explanation as Explanation, why as why
from .knowledge import CitedNote as CitedNote, Mention as Mention
from .reviewing import Review as Review, Suspect as Suspect, review as review
