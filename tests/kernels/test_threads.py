import threading

from textcomp.kernels import threads


def test_maps_that_feed_each_other_share_their_threads(monkeypatch):
    monkeypatch.setattr(threads, "_limit", 2)

    def nested(names):
        assert list(threads.in_threads(abs, [-1, -2, -3])) == [1, 2, 3]
        return {*names, threading.current_thread()}

    first = threads.in_threads(nested, [()] * 40)
    used = set().union(*threads.in_threads(nested, first))
    assert len(used) <= 2
    assert not any(thread.is_alive() for thread in used)
