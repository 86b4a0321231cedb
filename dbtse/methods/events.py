"""Events by single-pass clustering with forgetting (Uejima et al., section 4)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from dbtse.methods.sparse import group_sums, spans
from dbtse.model.corpus import Days

NO_EVENT = -1
_BLOCK = 256


def forgetting(days: ArrayLike, decay: float) -> NDArray[np.float64]:
    """The forgetting function: lambda to the power of the distance in days."""
    return decay ** np.abs(days).astype(np.float64)


def event_similarity(
    cosine: NDArray[np.floating], silence: Days, decay: float, window: int
) -> NDArray[np.float64]:
    """sim': each centroid's cosine, faded by the days since its newest member, and 0 past the window."""
    return np.where(silence <= window, cosine * forgetting(silence, decay), 0)


def single_pass(
    vectors: csr_array, days: Days, threshold: float, decay: float, window: int
) -> NDArray[np.integer]:
    """The event of each of one topic's articles, which come in time order. Events count from 0.

    A centroid is kept as the sum of its members. Its product with the next article is then its
    product at the start of the block plus that of each member that joined since.
    """
    event = np.empty(len(days), np.int64)
    sums = csr_array((0, vectors.shape[1]), dtype=np.float32)
    names: np.ndarray = np.empty(0, np.int64)
    newest: np.ndarray = np.empty(0, np.int64)
    squares: np.ndarray = np.empty(0)
    started = 0
    for span in spans(len(days), _BLOCK):
        block, size = vectors[span], span.stop - span.start
        live = np.flatnonzero(days[span.start] - newest <= window)
        sums, count = sums[live], len(live)
        names, newest, squares = (np.pad(column[live], (0, size)) for column in (names, newest, squares))
        products = np.zeros((count + size, size))
        products[:count], among = np.split((vstack([sums, block], format="csr") @ block.T).toarray(), [count])
        joined = np.empty(size, np.int64)
        for i, day in enumerate(days[span].tolist()):
            cosine = products[:count, i] / np.sqrt(squares[:count].clip(1e-12))
            scores = event_similarity(cosine, day - newest[:count], decay, window)
            best = int(scores.argmax()) if count and scores.max() > threshold else count
            if best == count:
                names[best], started, count = started, started + 1, count + 1
            squares[best] += 2 * products[best, i] + among[i, i]
            products[best] += among[i]
            newest[best], joined[i] = day, best
        event[span] = names[joined]
        sums = group_sums(
            vstack([sums, block], format="csr"), np.concatenate([np.arange(len(live)), joined]), count
        )
        names, newest, squares = names[:count], newest[:count], squares[:count]
    return event
