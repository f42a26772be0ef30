"""The interview's own wording, which no knowledge folder has to supply. It is translated with the pages."""

from enum import StrEnum


class Phrase(StrEnum):
    SAFETY = "Eye problem: safety checks"
    PATIENT = "The patient"
    TOPICS = "What is wrong?"
    TOPICS_FOR_CARER = "What is wrong with %(patient)s?"
    SYMPTOMS = "Tell us more"
    DETAILS = "Some details"
    HISTORY = "More checks"
    RESULT = "Your advice"

    WHO = "Who is this for?"
    ME = "Me"
    MY_CHILD = "My baby or child"
    MY_RELATIVE = "A relative or friend"
    AGE = "The patient's age"
    BABY = "your baby"
    CHILD = "your child"
    RELATIVE = "your relative"

    IN_WORDS = "In your own words"
    WHICH_TOPICS = "Or tick all that apply"
    OTHER_TOPICS = "Is anything else wrong?"
    EVEN_IF_UNSURE = "Even if mild or unsure."
    OR = "Or %(names)s"
    ABOUT = "About: %(symptoms)s"
    ANY_OF_THESE = "Which apply?"


TITLES = {
    "safety": Phrase.SAFETY,
    "patient": Phrase.PATIENT,
    "topics": Phrase.TOPICS,
    "symptoms": Phrase.SYMPTOMS,
    "details": Phrase.DETAILS,
    "history": Phrase.HISTORY,
    "result": Phrase.RESULT,
}
PHRASES = [phrase.value for phrase in Phrase]
