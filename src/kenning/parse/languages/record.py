"""A link, confirmation or distinction in `.knowledge/`."""

from kenning.parse.facts import Parsed, Reference
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.records import read_record
from kenning.parse.language import Language
from kenning.parse.mentions import NAMED
from kenning.parse.outline import OutlineBuilder


class RecordLanguage(Language):
    """It has no block but its file's."""

    def parse(self, path: str, text: str) -> Parsed:
        place = place_of(path)
        assert place
        try:
            fields = read_record(place, text)
        except Malformed as error:
            return Parsed([], problem=str(error))
        links = [Reference(fields["src"], fields["rel"], NAMED + fields["dst"], 1)] if place is Place.LINK else []
        return Parsed(OutlineBuilder(path, text).finish(), references=links, details=fields)


LANGUAGE = RecordLanguage()
