"""LinkedIn: skills, positions, education, followed companies and the profile's headline."""

from collections.abc import Iterator

from semum.ingest.exports.export import Export
from semum.ingest.exports.service import Evidence, Service
from semum.ingest.exports.signature import Signature
from semum.ingest.exports.words import paragraphs


def read(export: Export) -> Iterator[Evidence]:
    for row in export.rows("skills"):
        yield Evidence("skill", row["Name"], None, (row["Name"],))
    for row in export.rows("positions"):
        names, time = (row["Title"], row["Company Name"]), row.time("Started On")
        yield Evidence("position", f"{names} {time}", time, names, row["Description"])
    for row in export.rows("education"):
        school, time = row["School Name"], row.time("Start Date")
        text = paragraphs(row["Degree Name"], row["Notes"], row["Activities"])
        yield Evidence("education", f"{school} {row['Degree Name']} {time}", time, (school,), text)
    for row in export.rows("follows"):
        yield Evidence("follow", row["Organization"], row.time("Followed On"), (row["Organization"],))
    for row in export.rows("profile"):
        yield Evidence("profile", "", None, (row["Industry"],), paragraphs(row["Headline"], row["Summary"]))


SERVICE = Service(
    "linkedin",
    {
        "skills": Signature(r"Skills\.csv", columns=("Name",)),
        "positions": Signature(r"Positions\.csv", columns=("Company Name", "Title", "Started On")),
        "education": Signature(r"Education\.csv", columns=("School Name", "Start Date")),
        "follows": Signature(r"Company[ _]Follows\.csv", columns=("Organization", "Followed On")),
        "profile": Signature(r"Profile\.csv", columns=("Headline", "Summary", "Industry")),
    },
    read,
    {"skill": 3, "position": 1, "education": 1, "follow": 1, "profile": 1},
)
