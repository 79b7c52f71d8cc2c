"""Growing decision trees until the description length stops falling (Shinoda and Watanabe 2000)."""

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from synth.models.hmm.gaussians import best_likelihood, frames_in
from synth.models.hmm.parameters import Forest

THRESHOLDS = 5  # questions about a column of graded values
FEWEST_PHONES = 10  # in a leaf: the frames of one phone are too alike to show a variance
# Plain MDL charges for every dimension, yet most of a wide stream's hardly vary with context: it leaves the
# spectrum's trees far too small. This exponent, chosen on slt's validation set, lets one factor serve all.
WIDTH_DISCOUNT = 0.4
BLOCK = 4096  # phones in one matrix product


def questions(contexts: Floats) -> tuple[Ints, Floats, Mask]:
    """Columns, thresholds, and (phones, questions) whether each phone's value is above the threshold.

    Of questions that part the phones alike, only the first is kept.
    """
    distinct: dict[bytes, tuple[int, float, Mask]] = {}
    for column, values in enumerate(contexts.T):
        levels = np.unique(values)
        steps = np.arange(len(levels) - 1)
        if len(steps) > THRESHOLDS:
            raised = values[values > levels[0]]
            quantiles = np.quantile(raised, np.arange(THRESHOLDS) / THRESHOLDS, method="lower")
            steps = np.unique(np.searchsorted(levels, quantiles) - 1)
        for threshold in (levels[steps] + levels[steps + 1]) / 2:
            answers = values > threshold
            distinct.setdefault(np.packbits(answers ^ answers[0]).tobytes(), (column, threshold, answers))
    columns, thresholds, table = zip(*distinct.values(), strict=True) if distinct else ((), (), ())
    by_phone = np.array(table, bool).reshape(len(columns), len(contexts)).T
    return np.array(columns, int), np.array(thresholds, np.float32), np.ascontiguousarray(by_phone)


class Grower:
    """Grows one tree after another over the same phones, (phones, columns) `contexts`."""

    def __init__(self, contexts: Floats) -> None:
        self.columns, self.thresholds, self.answers = questions(contexts)
        self.roots: list[int] = []
        self.nodes: list[tuple[int, float, int]] = []

    def forest(self) -> Forest:
        column, threshold, child = zip(*self.nodes, strict=True)
        return Forest(
            np.array(self.roots), np.array(column), np.array(threshold, np.float32), np.array(child)
        )

    def grow(self, sums: Floats, mdl_factor: float, first_leaf: int = 0) -> Floats:
        """Add a tree over (phones, statistics). Return its leaves' sums; they count from `first_leaf`."""
        rows, asked = np.flatnonzero(frames_in(sums) > 0.01), np.arange(len(self.columns))
        # A split adds a Gaussian: half the log of the number of frames for each of its parameters.
        size = sums.shape[1] // 2 - 1
        price = mdl_factor * size * np.log(max(frames_in(sums).sum(), 2)) * (3 / size) ** WIDTH_DISCOUNT
        leaves: list[Floats] = []
        self.roots.append(len(self.nodes))
        pending = [(self._new_nodes(1), rows, asked, self._sums_of_yes(sums, rows, asked))]
        while pending:
            node, rows, asked, yes = pending.pop()
            total = np.append(sums[rows].sum(axis=0, dtype=float), len(rows))
            useful = np.minimum(yes[:, -1], len(rows) - yes[:, -1]) >= FEWEST_PHONES
            asked, yes = asked[useful], yes[useful]
            likelihood = best_likelihood(np.vstack([total, yes, total - yes])[:, :-1])
            gains = likelihood[1:].reshape(2, -1).sum(axis=0) - likelihood[0]
            if not len(gains) or gains.max() <= price:
                self.nodes[node] = (0, 0, ~(first_leaf + len(leaves)))
                leaves.append(total[:-1])
                continue
            question, child = asked[gains.argmax()], self._new_nodes(2)
            self.nodes[node] = (self.columns[question], self.thresholds[question], child)
            answers = self.answers[rows, question]
            sides = [(child, rows[~answers]), (child + 1, rows[answers])]
            small, large = sorted(sides, key=lambda side: len(side[1]))
            # Only the smaller side is summed; the larger is what remains.
            yes_of_small = self._sums_of_yes(sums, small[1], asked)
            pending += [(*large, asked, yes - yes_of_small), (*small, asked, yes_of_small)]
        return np.array(leaves)

    def _new_nodes(self, count: int) -> int:
        self.nodes += [(0, 0, 0)] * count
        return len(self.nodes) - count

    def _sums_of_yes(self, sums: Floats, rows: Ints, asked: Ints) -> Floats:
        """(asked, statistics + 1): the sums over the phones that answer yes, and last their number."""
        table = np.zeros((len(asked), sums.shape[1] + 1))
        for start in range(0, len(rows), BLOCK):
            block = rows[start : start + BLOCK]
            counted = np.column_stack([sums[block], np.ones(len(block))])
            table += self.answers[block][:, asked].astype(float).T @ counted
        return table
