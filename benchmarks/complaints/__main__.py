"""Scores and times the reading of complaints, beside a learned model and two peers."""

from pathlib import Path
from statistics import median
from time import process_time

import click

from benchmarks.complaints import details, labelled
from eyedesk.answers.complaint import ComplaintReader
from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.phrases import read_phrases

SEEN = [f"round{number}" for number in (*range(1, 7), *range(8, 12))]
UNSEEN, SPANISH = "round12", "round7"
REAL = {"Emergency notes": labelled.emergency_notes, "Histories": labelled.published_histories}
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


def _count(read, texts):
    return labelled.count(texts, [read(each.text) for each in texts])


def _silent(reader, texts):
    """Count the gravest findings that were missed in a text of which no words were handed back."""
    complaints = ((each, reader.read(each.text)) for each in texts)
    return sum(
        len((each.present & labelled.GRAVEST) - each.arguable - labelled.reading(complaint.answers).present)
        for each, complaint in complaints
        if not complaint.unplaced
    )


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
    training = [
        text
        for name in SEEN
        for kind in ("message", "note", "spanish")
        for text in labelled.written(name, kind)
    ]
    messages = labelled.written(UNSEEN, "message")
    sets = {"Written messages": messages, "Written emergencies": labelled.written(UNSEEN, "gravest")}
    if data:
        for name, load in REAL.items():
            seen, sets[name] = labelled.split(load(data))
            training += seen

    def by_phrases(text):
        return labelled.reading(reader.read(text).answers)

    readers = {"Phrases": by_phrases} | (_others(knowledge, reader, by_phrases, training) if peers else {})
    headings = [f"{name} ({len(texts)})" for name, texts in sets.items()]
    headings += ["Wrongly denied", f"{WORDS} words", f"{10 * WORDS:,} words"]
    click.echo(f"| F1; gravest caught | {' | '.join(headings)} |\n{'|---' * (len(headings) + 1)}|")
    for name, read in readers.items():
        counts = [_count(read, texts) for texts in sets.values()]
        cells = [f"{labelled.f1(c):.2f}; {c['gravest_caught']} of {c['gravest']}" for c in counts]
        cells.append(str(sum(each["wrongly_denied"] for each in counts)))
        cells += [f"{_milliseconds(read, messages, words):.0f} ms" for words in (WORDS, 10 * WORDS)]
        click.echo(f"| {name} | {' | '.join(cells)} |")
    spanish = labelled.written(SPANISH, "spanish")
    click.echo(
        f"\nPhrases, on {len(spanish)} written in Spanish: {labelled.f1(_count(by_phrases, spanish)):.2f}"
    )
    for name, texts in sets.items():
        click.echo(f"{name}: {_silent(reader, texts)} of the gravest missed with nothing listed as unplaced")
    if data:
        _, unseen = labelled.split(labelled.published_cases(data))
        click.echo("\n" + "\n".join(details.table(unseen, reader.read)))


if __name__ == "__main__":
    main()
