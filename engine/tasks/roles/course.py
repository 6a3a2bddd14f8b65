"""How `train` reads, learns and scores a corpus of semantic roles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter

from rolelogic.errors import RolelogicError
from rolelogic.evaluation.events import Matches
from rolelogic.evaluation.roles import score
from rolelogic.language.checker import check
from rolelogic.language.formulae import Atom
from rolelogic.language.sources import Sources
from rolelogic.language.statements import Rule
from rolelogic.models.saving import train_into
from rolelogic.models.training import Corpus, reach
from rolelogic.syntax.document import Document, Sentence
from rolelogic.tasks.dispatch import Course, LabelOptions, TrainOptions
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles import sequences as role_sequences
from rolelogic.tasks.roles.corpus import corpus, read_sentences
from rolelogic.tasks.roles.labeller import Labeller
from rolelogic.tasks.sequence_patterns import patterns_of


def course(options: TrainOptions) -> Course[Sentence]:
    if options.keep_schema:
        raise RolelogicError("error: --keep-schema is for events; leave it out")
    sentences = read_sentences(options.corpora, options.input_format, options.encoding)
    return Course(sentences, options, _train, _judge, attrgetter("document"))


def _train(sentences: Sequence[Sentence], options: TrainOptions) -> str:
    trained = train_into(
        options.target,
        options.model,
        options.sources,
        _corpus(sentences, options.sources),
        options.settings,
        options.data,
        options.jobs,
        start=options.start,
    )
    propositions = sum(len(sentence.frames or ()) for sentence in sentences)
    return f"{propositions:,} propositions. {reach(trained.counts)}"


def _corpus(sentences: Sequence[Sentence], sources: Sources) -> Corpus[Sentence]:
    """With the matches of any token patterns. Rules that have none are spared a check."""
    stated = (s.formula for s in sources.statements if isinstance(s, Rule))
    if not any(isinstance(atom, Atom) and atom.predicate == "sequence" for atom in stated):
        return corpus(sentences)
    patterns = patterns_of(check(sources, roles.EVIDENCE), sources)
    return replace(corpus(sentences), labelled=partial(role_sequences.labelled, patterns))


def _judge(model: LabelOptions, sentences: Sequence[Sentence]) -> Mapping[str, Matches]:
    """Arguments of the given predicates, as the CoNLL-2005 scorer counts them."""
    (found,) = Labeller(model.model, model.rules).label([Document("", "", sentences)]).documents
    return {
        role: Matches(n.correct + n.missed, n.correct, n.correct + n.excess, n.correct)
        for role, n in score(zip(sentences, found.sentences or (), strict=True)).roles.items()
    }
