"""Times the import of a generated X archive against the same posts as a table, and of an archive full of video.

Usage: python -m benchmarks.exports [--posts N] [--video-gb N] [--knowledge FILE]
"""

import argparse
import csv
import json
import random
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.measuring import heading, row, semum

SUBJECTS = ["Alfred Hitchcock", "Björk", "Istanbul", "rock climbing", "jazz", "sushi", "Linux", "Jane Austen"]
WORDS = "the a of and again today never really think about more new old good evening after with why how long".split()  # noqa: SIM905


def posts(count: int) -> Iterator[tuple[str, datetime, str, str]]:
    """(id, time, hashtag or nothing, text). The same posts at every call."""
    draw = random.Random(5)
    for number in range(count):
        tag = f"topic{int(draw.paretovariate(0.7)) % 2000}" if draw.random() < 0.3 else ""
        words = [*draw.choices(WORDS, k=8), draw.choice(SUBJECTS), *draw.choices(WORDS, k=8), tag and f"#{tag}"]
        moment = datetime(2015, 1, 1, tzinfo=UTC) + timedelta(minutes=47 * number)
        yield str(10**18 + number), moment, tag, " ".join(words).strip()


def write_archive(path: Path, count: int, video_gb: int = 0) -> None:
    """With the fields and the indentation of a real archive, which make up most of its size."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("data/tweets.js", "w") as file:
            file.write(b"window.YTD.tweets.part0 = [\n")
            for number, (id, moment, tag, text) in enumerate(posts(count)):
                hashtags = [{"text": tag, "indices": ["0", "9"]}] if tag else []
                tweet = {
                    "edit_info": {"initial": {"editTweetIds": [id], "editableUntil": moment.isoformat()}},
                    "source": '<a href="https://mobile.twitter.com" rel="nofollow">Twitter Web App</a>',
                    "entities": {"hashtags": hashtags, "symbols": [], "user_mentions": [], "urls": []},
                    "display_text_range": ["0", str(len(text))],
                    **dict.fromkeys(["retweeted", "truncated", "favorited"], False),
                    **dict.fromkeys(["favorite_count", "retweet_count"], "0"),
                    **dict.fromkeys(["id", "id_str"], id),
                    "created_at": f"{moment:%a %b %d %H:%M:%S %z %Y}",
                    "full_text": text,
                    "lang": "en",
                }
                file.write(b",\n" * bool(number) + json.dumps({"tweet": tweet}, indent=4, ensure_ascii=False).encode())
            file.write(b"\n]")
        for number in range(video_gb):
            with archive.open(zipfile.ZipInfo(f"data/tweets_media/{number}.mp4"), "w") as file:
                for _ in range(1024):
                    file.write(bytes(2**20))


def write_table(path: Path, count: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "text"])
        writer.writerows((moment, text) for _, moment, _, text in posts(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--video-gb", type=int, default=5)
    parser.add_argument("--knowledge", type=Path, default=Path(__file__).parent.parent / "examples/knowledge.ttl")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_table(folder / "posts.csv", options.posts)
        write_archive(folder / "posts.zip", options.posts)
        write_archive(folder / "newer.zip", options.posts + options.posts // 4)
        write_archive(folder / "video.zip", 1000, options.video_gb)
        semum(folder / "table", "kb", "load", options.knowledge)
        for store in "archive", "video":
            shutil.copytree(folder / "table", folder / store)
        runs = [
            ("the same as an X archive", "archive", "posts.zip"),
            ("that archive again", "archive", "posts.zip"),
            ("a newer one, a quarter longer", "archive", "newer.zip"),
            (f"1,000 posts and {options.video_gb} GB of video", "video", "video.zip"),
        ]

        def imported(store, file):
            return semum(folder / store, "import", folder / file, "--user", "ada")

        heading("Exports")
        table = row(f"{options.posts:,} posts as a table", imported("table", "posts.csv"))
        for work, store, file in runs:
            row(work, imported(store, file), "the table", table.seconds)


if __name__ == "__main__":
    main()
