"""Scores and times the reading of complaints, beside a learned model and two peers."""

from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import click

from benchmarks.complaints import labelled
from eyedesk.answers.complaint import ComplaintReader
from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.phrases import read_phrases

SEEN, UNSEEN = ("round1", "round2", "round3", "round4", "round5"), "round6"
WORDS = 100


def _others(knowledge, reader, by_phrases, training):
    from benchmarks.complaints import encoder, with_medspacy

    phrases, model = read_phrases(knowledge, "en"), encoder.Encoder()
    learned = encoder.Learned(model, reader, 2 * training + encoder.generated_texts(phrases, by_phrases))
    return {
        "Learned model": learned,
        "Both": encoder.both(by_phrases, learned),
        "medspaCy": with_medspacy.reader(phrases),
        "Zero-shot encoder": encoder.ZeroShot(model, knowledge.questions, training),
    }


def _milliseconds(read, texts, words):
    """Return the median CPU time to read messages joined to this many words."""
    joined = " ".join(each.text for each in texts).split()
    times = []
    for start in range(0, len(joined) - words, max(words, len(joined) // 20)):
        began = process_time()
        read(" ".join(joined[start : start + words]))
        times.append(1000 * (process_time() - began))
    return median(times)


@click.command(help=__doc__)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Holds texts/labelled_notes.jsonl and cases/published_cases_notes.csv, the real texts.",
)
@click.option(
    "--peers", is_flag=True, help="Needs medspacy, tokenizers<1 and huggingface-hub, and a download."
)
def main(data: Path | None, peers: bool) -> None:
    knowledge = load_knowledge()
    reader = ComplaintReader(knowledge)
    training = [text for name in SEEN for text in labelled.written(name)]
    messages = labelled.written(UNSEEN, "message")
    sets = {
        "Written messages": messages,
        "Written notes": labelled.written(UNSEEN, "note"),
        "Written Spanish": labelled.written(UNSEEN, "spanish"),
    }
    for name, load in (
        ("Emergency notes", labelled.emergency_notes),
        ("Histories", labelled.published_histories),
    ):
        if data:
            seen, sets[name] = labelled.split(load(data))
            training += seen

    def by_phrases(text):
        return labelled.reading(reader.read(text).answers)

    readers = {"Phrases": by_phrases} | (_others(knowledge, reader, by_phrases, training) if peers else {})
    headings = [f"{name} ({len(texts)})" for name, texts in sets.items()]
    headings += ["Gravest caught", "Wrongly denied", f"{WORDS} words", f"{10 * WORDS:,} words"]
    click.echo(f"| F1 | {' | '.join(headings)} |\n{'|---' * (len(headings) + 1)}|")
    for name, read in readers.items():
        counts = [labelled.count(texts, [read(each.text) for each in texts]) for texts in sets.values()]
        total, timed = sum(counts[1:], counts[0]), partial(_milliseconds, read, messages)
        cells = [f"{labelled.f1(each):.3f}" for each in counts]
        cells += [f"{total['gravest_caught']} of {total['gravest']}", str(total["wrongly_denied"])]
        cells += [f"{timed(words):.1f} ms" for words in (WORDS, 10 * WORDS)]
        click.echo(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
