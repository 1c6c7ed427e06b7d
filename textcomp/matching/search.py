"""A beam search for the paths of a grammar whose words most likely gave some heard phones.

A node is a place among the heard phones with a state of the grammar, and an edge is a word said
or a heard word left over. Scores are likelihoods times priors, with a phone heard right at 1.
"""

import numpy as np

from textcomp.kernels.jit import compiled, inlined

BEAM = 1e-8  # a path goes on if it has this share of the best one that is as far or further
MOST_STATES = 250  # that go on from one place
WORD_BEAM = 3e-7  # a word is given up once its likelihood is below this
HOPELESS, HOPELESS_A_PHONE = 25.0, 1.6  # a cost beyond which any path would be rejected
LATTICE_BEAM = 3e-4  # an edge is kept if the best path through it has this share of the best
MOST_EDGES = 300
SLACK = 4  # n phones are heard as at most 2n + SLACK
EXTRA = -1  # in place of an arc: a heard word that stands for nothing


@inlined
def _spans(word: int, at: int, lexicon: tuple, steps: tuple, heard: tuple, out: np.ndarray) -> None:
    """`out[n]` is the likelihood that a word gives the n phones from `at`, by any alignment."""
    firsts, offsets, phones, shares, _ = lexicon
    swap, deletion, insertion, garbled, dropped, inside = steps
    sounds, is_edge, _, row = heard
    size = len(out)
    out[:] = 0.0
    for form in range(firsts[word], firsts[word + 1]):
        start, length = offsets[form], offsets[form + 1] - offsets[form]
        out[0] = max(out[0], dropped[min(length, len(dropped) - 1)])
        row[:size] = 0.0
        row[0] = peak = garbled * shares[form]
        for n in range(1, min(size, SLACK + 1)):
            row[n] = row[n - 1] * insertion[sounds[at + n - 1]]
        is_same = length < size
        for i in range(length):
            phone = phones[start + i]
            is_same = is_same and phone == sounds[at + i]
            corner, gap = row[0], deletion[phone]
            peak = left = row[0] = corner * gap
            for n in range(1, min(size, 2 * i + SLACK + 3)):
                sound, above = sounds[at + n - 1], row[n]
                left = row[n] = corner * swap[phone, sound] + above * gap + left * insertion[sound]
                corner, peak = above, max(peak, left)
            if peak < WORD_BEAM:
                break
        if peak >= WORD_BEAM:
            if is_same:
                row[length] += shares[form]
            for n in range(size):
                out[n] = max(out[n], row[n] if is_edge[at + n] or n == 0 else row[n] * inside)


@compiled
def lattice(graph: tuple, lexicon: tuple, steps: tuple, heard: tuple) -> list:
    """The edges near the best path, in order: their place, state, arc and end, and likelihood.

    State 0 is the start. Arcs lead to higher states, except where they loop.
    """
    firsts, words, targets, priors, finals = graph
    reaches = lexicon[4]
    sounds, _, (extra_ends, extras), _ = heard
    size, states = len(sounds), len(firsts) - 1
    forward, best = np.zeros((size + 1, states)), np.zeros(size + 1)
    slots = np.full((size + 1, len(reaches)), -1, np.int32)  # where `pool` has a word's spans
    pool, used, peaks = np.empty(1 << 16), 0, np.zeros(len(reaches))
    nodes, active = [(0, 0, 0.0)][:0], np.empty(states)
    forward[0, 0] = best[0] = 1.0
    for at in range(size + 1):
        floor = max(BEAM * best[at:].max(), np.exp(-HOPELESS - HOPELESS_A_PHONE * (at + 10)))
        cut, count = floor, 0
        for state in range(states):
            active[count] = forward[at, state]
            count += forward[at, state] >= floor
        if count > MOST_STATES and at < size:
            cut = np.partition(active[:count], count - MOST_STATES)[count - MOST_STATES]
        for state in range(states):
            score = forward[at, state]
            if score < cut:
                continue
            nodes.append((at, state, floor))
            if extras[at]:
                end = extra_ends[at]
                forward[end, state] = max(forward[end, state], score * extras[at])
                best[end] = max(best[end], forward[end, state])
            for arc in range(firsts[state], firsts[state + 1]):
                word, target, entering = words[arc], targets[arc], score * priors[arc]
                if entering < floor:
                    break  # the likeliest arcs come first
                reach = min(reaches[word], size - at) + 1
                if slots[at, word] < 0:
                    if used + reach > len(pool):
                        pool = np.concatenate((pool, pool))
                    _spans(word, at, lexicon, steps, heard, pool[used : used + reach])
                    slots[at, word], peaks[word] = used, pool[used : used + reach].max()
                    used += reach
                if entering * peaks[word] < floor:
                    continue
                slot = slots[at, word]
                for n in range(0 if target > state else 1, reach):
                    after = entering * pool[slot + n]
                    if after >= floor and after > forward[at + n, target]:
                        forward[at + n, target] = after
                        best[at + n] = max(best[at + n], after)

    # Only the nodes near the best path get a backward score, and `is_near` has their states.
    least = LATTICE_BEAM * (forward[size] * finals).max()
    backward, is_near = np.zeros((size + 1, states)), forward[size] * finals >= least
    backward[size] = finals
    edges = [(0, 0, 0, 0, 0.0, 0.0)][:0]
    for at, state, floor in nodes[::-1][: len(nodes) if least else 0]:
        score, most, known = forward[at, state], backward[at, state], len(edges)
        rest = extras[at] * backward[extra_ends[at], state] if is_near[state] else 0.0
        if score * rest >= least:
            most = max(most, rest)
            edges.append((at, state, EXTRA, extra_ends[at], extras[at], score * rest))
        for arc in range(firsts[state], firsts[state + 1]):
            if score * priors[arc] < floor:
                break
            target, slot = targets[arc], slots[at, words[arc]]
            if is_near[target]:
                for n in range(0 if target > state else 1, min(reaches[words[arc]], size - at) + 1):
                    rest = priors[arc] * pool[slot + n] * backward[at + n, target]
                    if score * rest >= least:
                        most = max(most, rest)
                        edges.append((at, state, arc, at + n, pool[slot + n], score * rest))
        if len(edges) > known:
            backward[at, state], is_near[state] = most, True
    through = np.array([edge[5] for edge in edges])
    cut = np.sort(through)[-MOST_EDGES] * (1 - 1e-9) if len(edges) > MOST_EDGES else 0.0
    return [edge[:5] for edge in edges[::-1] if edge[5] >= cut]
