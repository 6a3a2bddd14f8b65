"""Roles as JSON, a line for each sentence: the writer, and the reader of what it wrote."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from rolelogic.errors import input_error
from rolelogic.formats.columns import propbank_role
from rolelogic.syntax.document import Argument, Entity, Frame, Sentence
from rolelogic.syntax.events import Trigger

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these in a string, but str.splitlines and some editors end the line there.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def rounded(score: float | None) -> float | None:
    """A score as the outputs give it. JSON has no infinity."""
    return round(float(score), 3) if score is not None and math.isfinite(score) else None


def record(sentence: Sentence) -> dict[str, Any]:
    """The sentence as plain data."""
    start = sentence.offsets[0]
    return {
        "document": sentence.document,
        "sentence": sentence.number,
        "start": start,
        "end": start + len(sentence.text),
        "text": sentence.text,
        "frames": [_frame_record(sentence, frame) for frame in sentence.frames or ()],
        "tokens": list(sentence.words),
    }


def write(sentence: Sentence) -> str:
    """The sentence's line."""
    fields = record(sentence)
    if sentence.entities:
        fields["entities"] = [mention_record(e, sentence.mention(e)) for e in sentence.entities]
    return as_line(fields)


def mention_record(mention: Entity | Trigger, text: str) -> dict[str, Any]:
    fields = {"start": mention.start, "end": mention.end, "text": text, "type": mention.type}
    if isinstance(mention, Entity) and mention.identifier:
        fields["identifier"] = mention.identifier
    return fields


def as_line(fields: dict[str, Any]) -> str:
    line = _encode(fields)
    if not line.isascii():
        line = _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"


def _frame_record(sentence: Sentence, frame: Frame) -> dict[str, Any]:
    trigger = _span_record({}, sentence, frame)
    trigger.update(lemma=frame.lemma, head=frame.head)
    arguments = []
    for argument in frame.arguments:
        fields = _span_record({"role": argument.role}, sentence, argument)
        fields["score"] = rounded(argument.score)
        if sentence.entities and (own := sentence.entities_in(argument.start, argument.end)):
            fields["entities"] = [mention_record(e, sentence.mention(e)) for e in own]
        if argument.meaning:
            fields["meaning"] = argument.meaning
        arguments.append(fields)
    return {"trigger": trigger, "arguments": arguments}


def _span_record(
    fields: dict[str, Any], sentence: Sentence, span: Frame | Argument
) -> dict[str, Any]:
    fields["start"], fields["end"] = sentence.characters(span.start, span.end)
    fields["text"] = sentence.phrase(span.start, span.end)
    fields["token_start"], fields["token_end"] = span.start, span.end
    return fields


def recognises(head: str) -> bool:
    """Whether a file that begins with `head` holds labelled sentences, not raw text."""
    first = head.lstrip().partition("\n")[0]
    own = re.match(r'\{"document": "(?:[^"\\]|\\.)*", "sentence": \d+, "start": ', first)
    return own is not None or (first.startswith("{") and bool(re.search(r'"frames"\s*:', first)))


def read_sentences(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """The labelled sentences. Without `tokens`, the words are what spaces separate."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield _sentence(json.loads(line), f"{name}:{number}")
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            fault = f"the key {error} is missing" if isinstance(error, KeyError) else error
            problem = f"not a labelled sentence ({fault}); `label --format jsonl` writes them"
            raise input_error(name, number, problem) from None


def _sentence(fields: dict[str, Any], origin: str) -> Sentence:
    text, start = fields["text"], fields["start"]
    words = fields.get("tokens") or re.findall(r"\S+", text, re.ASCII)
    offsets = []
    cursor = 0
    for word in words:
        cursor = text.find(word, cursor)
        if cursor < 0:
            raise ValueError(f"the token {word[:40]!r} is not in the text")
        offsets.append(start + cursor)
        cursor += len(word)
    sentence = Sentence(str(fields["document"]), fields["sentence"], text, words, offsets)
    starts = {offset: k for k, offset in enumerate(offsets)}
    ends = {offset + len(words[k]): k + 1 for k, offset in enumerate(offsets)}

    def span(part: dict[str, Any]) -> tuple[int, int]:
        first, last = part["start"], part["end"]
        if first not in starts or last not in ends or first >= last:
            raise ValueError(f"the offsets {first} to {last} are not those of its tokens")
        return starts[first], ends[last]

    frames = []
    for frame in fields["frames"]:
        trigger = frame["trigger"]
        first, last = span(trigger)
        head = trigger.get("head", first)
        if not isinstance(head, int) or not 0 <= head < len(words):
            raise ValueError(f"the head {head!r} is not one of its tokens")
        arguments = tuple(
            Argument(propbank_role(a["role"]), *span(a), a.get("score"), a.get("meaning"))
            for a in frame["arguments"]
        )
        frames.append(Frame(head, first, last, trigger.get("lemma", ""), arguments))
    return replace(sentence, frames=tuple(frames), origin=origin)
