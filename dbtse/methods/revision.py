"""Changing stories that exist: laying a partial result over them, correcting them, and keeping their ids."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dbtse.methods.pairing import (
    across_outlets,
    best_of_each,
    chosen_in_group,
    components,
    earliness,
    with_cosines,
    with_room,
    within_groups,
)
from dbtse.model.corpus import NO_ROW, Corpus, Rows
from dbtse.model.stories import NO_STORY, Matching, Pairs, StoryIds, all_pairs

Mask = NDArray[np.bool_]


class Correction(NamedTuple):
    """With no `apart_from`, the stories of `rows` are one. Else `rows` leave the stories of those."""

    rows: Rows
    apart_from: Rows | None = None


def sharing_a_story(rows: Mask, *matchings: Matching) -> Mask:
    """The rows that the stories of these matchings, taken together, connect with the given ones."""
    every = np.tile(np.arange(len(rows)), len(matchings))
    group = components(len(rows), every, np.concatenate([m.representative for m in matchings]))
    return np.isin(group, group[rows])


def overlay(old: Matching, kept: Mask, new: Matching, adopted: Mask, corpus: Corpus) -> Matching:
    """The old links of the `kept` rows, and the new links of the `adopted` ones."""

    def of(pairs: Pairs, rows: Mask) -> Pairs:
        return pairs.where(rows[pairs.left] | rows[pairs.right])

    matches, merges = of(old.matches, kept), of(old.merges, kept)
    matches = all_pairs([matches, with_room(of(new.matches, adopted), matches, corpus.outlet)])
    merges = all_pairs([merges, of(new.merges, adopted)])
    merges = merges.where(np.unique(merges.left, return_index=True)[1])
    left = np.concatenate([np.flatnonzero(kept), np.flatnonzero(adopted), matches.left, merges.left])
    right = np.concatenate(
        [old.representative[kept], new.representative[adopted], matches.right, merges.right]
    )
    group = components(len(corpus), left, right)
    standing = (_stands(old) & kept & _accompanied(old), _stands(new) & adopted)
    copies = all_pairs([of(old.copies, kept), of(new.copies, adopted)])
    chosen = chosen_in_group(group, *(mask.astype(int) for mask in standing), earliness(corpus))
    return Matching(chosen, matches, merges, within_groups(copies, group), new.model)


def corrected(matching: Matching, corrections: Iterable[Correction], corpus: Corpus) -> Matching:
    """Later corrections win over earlier ones."""
    group, matches = matching.representative.astype(np.int64), matching.matches
    for rows, apart_from in corrections:
        if apart_from is not None:
            leaving = rows[np.isin(group[rows], group[apart_from])]
            group[leaving] = group.max() + 1 + np.unique(group[leaving], return_inverse=True)[1]
            matches = within_groups(matches, group)
            continue
        for place in range(1, len(rows)):
            if group[rows[place]] != group[rows[0]]:
                group[group == group[rows[place]]] = group[rows[0]]
                pair = across_outlets(with_cosines(corpus.vectors, rows[:1], rows[[place]]), corpus.outlet)
                matches = all_pairs([matches, with_room(pair, matches, corpus.outlet)])
    followers = np.bincount(matching.representative, group == group[matching.representative], len(group))
    merges, copies = (within_groups(pairs, group) for pairs in (matching.merges, matching.copies))
    return Matching(
        chosen_in_group(group, followers, earliness(corpus)), matches, merges, copies, matching.model
    )


def originals(copies: Pairs, corpus: Corpus) -> Rows:
    """For each row, the earliest article with the same text, or NO_ROW if that is itself."""
    first = chosen_in_group(components(len(corpus), copies.left, copies.right), earliness(corpus))
    return np.where(first == np.arange(len(corpus)), NO_ROW, first)


def inherited_ids(representative: Rows, before: StoryIds) -> tuple[StoryIds, StoryIds, Rows]:
    """Each row's story id, or NO_STORY for a new story; then the ids that end, and a row of their heirs.

    An id follows the largest part of its story. Where several ids meet, the one with most articles stays.
    """
    known = np.flatnonzero(before != NO_STORY)
    (old, new), shared = np.unique(
        np.stack([before[known], representative[known]]), axis=1, return_counts=True
    )
    heirs = best_of_each(old, shared)
    old, new, shared = old[heirs], new[heirs], shared[heirs]
    staying = best_of_each(new, shared, -old)
    ids = np.full(len(representative), NO_STORY, np.int64)
    ids[new[staying]] = old[staying]
    return ids[representative], np.delete(old, staying), np.delete(new, staying)


def _stands(matching: Matching) -> Mask:
    return matching.representative == np.arange(len(matching.representative))


def _accompanied(matching: Matching) -> Mask:
    return np.bincount(matching.representative, minlength=len(matching.representative)) > 1
