"""The candidates that a refusal offers when a target is not found. They are never touched."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

from replay.base.errors import Ambiguous, Candidate, NotFound, Refusal
from replay.base.text import normalise, quoted
from replay.evidence import thresholds
from replay.evidence.controls import shown_boxes
from replay.evidence.matching.features import Features
from replay.evidence.matching.icons import picture_box
from replay.evidence.matching.labels import label_key, labels_in
from replay.evidence.matching.ranking import Ranking, ScoredCandidate, rank
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.matching.terms import ChangedTerms, changed_question
from replay.evidence.rows import row_texts
from replay.evidence.search.gaps import new_gaps
from replay.evidence.selectors.naming import candidate
from replay.evidence.selectors.select import NAMES, find_choices
from replay.evidence.selectors.target import Target, show
from replay.evidence.text import caseless, fold, has_words, numbers, words
from replay.evidence.thresholds import signals
from replay.screen import Screen


def refusal_for(
    target: Target, old: Features, ranking: Ranking, screens: ScreenPair, question: ChangedTerms | None
) -> Refusal:
    """The error for a recorded target that was not singled out. The likeliest control is its first candidate."""
    screen = screens.new.screen
    offered = [ranking.found] if ranking.found else ranking.others
    candidates = [candidate(scored.new.control.node, screen, str(scored)) for scored in offered]
    pair = _rewording(offered[0], screens, question) if offered and not ranking.tied else None
    if pair:
        candidates[0] = replace(candidates[0], rewording=pair)
    if question:
        reason = f"{show(target)} is there, but answers another question"
        return NotFound(reason, seen=str(question), candidates=candidates)
    row = next((text for text in row_texts(old.control.node, old.index.screen) if fold(text) == old.row_key), "")
    expected = old.control.summary + (f" in the row with {quoted(row, 40)}" if old.accessory and row else "")
    pixels_may_help = (
        screen.pixels is None
        and old.index.screen.pixels is not None
        and (new_gaps(old.index.screen, screen) != [] or (picture_box(old) is not None and _is_close(ranking)))
    )
    if ranking.tied:
        reason = f"{len(ranking.others)} controls could be {show(target)}, and nothing tells them apart"
        return Ambiguous(reason, expected=expected, candidates=candidates, pixels_may_help=pixels_may_help)
    reason, seen = f"{show(target)} is not on the screen", "nothing that is enough like it"
    if pair:
        reason, seen = f"{show(target)} has other words now", str(ChangedTerms(*pair))
    elif find_choices(target, screen) or any(one.selector == show(target) for one in candidates):
        reason, seen = f"what fits {show(target)} may not be the recorded control", ""
    if (owner := ranking.better_owner) and not pair:
        seen = f"only a look-alike, which is another control of the recorded screen ({owner.control.summary})"
    return NotFound(reason, expected=expected, seen=seen, candidates=candidates, pixels_may_help=pixels_may_help)


def _rewording(
    likeliest: ScoredCandidate, screens: ScreenPair, question: ChangedTerms | None
) -> tuple[str, str] | None:
    """The recorded and the live words, if the likeliest control is found once they count as the same."""
    old, new = likeliest.old, likeliest.new
    if question:
        pair = question.recorded, question.live
    elif signals.OTHER_LABEL in likeliest.signals:
        pair = _wording(old, old.name), _wording(new, new.name)
    elif signals.OTHER_CAPTION in likeliest.signals:
        pair = _wording(old, old.caption), _wording(new, new.caption)
    elif signals.OTHER_HEADING in likeliest.signals:
        was, now = old.twins.headings[old], new.twins.headings[new]
        pair = _wording(was, was.name), _wording(now, now.name)
    else:
        return None
    # Another number is another value, and no way to say the same.
    if words(fold(pair[0])) == words(fold(pair[1])) or numbers(pair[0]) != numbers(pair[1]):
        return None
    screens, old = screens.accepting(pair, old)
    found = rank(old, screens).found
    terms = changed_question(old, new, screens)
    return pair if found and found.new.control is new.control and not (terms and terms.veto) else None


def _wording(member: Features, folded: str) -> str:
    """The text as its screen writes it, with masks for the values in a control's own name."""
    named = member if folded == member.name else member.index.by_label.get(folded, [member])[0]
    masked = labels_in(label_key(named)) if folded == named.name else ()
    return str(masked[0]) if masked else named.sources.get(folded, ("", folded))[1]


def _is_close(ranking: Ranking) -> bool:
    """Whether a picture could make one of the near misses a match."""
    return any(
        signals.UNSEEN_LOOK in scored.signals or scored.score + signals.SAME_LOOK.weight >= signals.ENOUGH
        for scored in ranking.others
    )


def near_candidates(target: Target, screen: Screen) -> tuple[Candidate, ...]:
    """For a written target: the one control that has its id or its words, or failing that, nearly has them."""
    nodes = [node for node in shown_boxes(screen) if not node.password]
    labels = {normalise(text) for node in nodes for text in (node.text, node.desc, node.hint) if text}
    exact = [(key, wanted) for key in NAMES if isinstance(wanted := getattr(target, key), str) and wanted]
    close = [(key, closest(text, {node.id for node in nodes} if key == "id" else labels)) for key, text in exact]
    for key, text in (*exact, *close):
        found = find_choices(Target(id=text) if key == "id" else Target(label=text), screen) if text else []
        # The same button in another row is another button.
        if len(found) == 1 and target.row is None:
            return (candidate(found[0], screen, f"the {'id' if key == 'id' else 'label'} {quoted(text, 40)}"),)
    return ()


def closest(wanted: str, shown: Collection[str]) -> str:
    """The text that is spelt most like it, or else the shortest that holds it. Empty if it is among them."""
    if normalise(wanted) in shown:
        return ""
    folded = {caseless(text): text for text in sorted(shown)}
    alike = get_close_matches(caseless(normalise(wanted)), folded, 1, thresholds.CLOSE_SPELLING)
    holding = (text for text in sorted(shown) if len(text) <= thresholds.LONGEST_SELECTOR and has_words(text, wanted))
    return folded[alike[0]] if alike else min(holding, key=len, default="")
