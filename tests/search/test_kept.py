"""The experiments that find kept results, on made-up programs."""

from hypothesis import given
from hypothesis import strategies as st

from envcheck.results.records import Record, Run, Suspects
from envcheck.search.kept import MOST_EXPERIMENTS, find_kept


def pipeline(steps, inputs, failure=1):
    """A program that needs its inputs, and looks for each step's file, from the last step back."""

    def run_without(hidden):
        lacking = [name for name in inputs if name in hidden]
        made = []
        asked = [Suspects((name,), True, True) for name in inputs if name not in hidden]
        for name in reversed(steps) if not lacking else ():
            if name not in hidden:
                asked.append(Suspects((name,), True, True))
                break
            made.append(name)
        said = f"there is no {lacking[0]}" if lacking else ""
        record = Record(("python",), failure if lacking else 0, "3.12", {}, "")
        return Run(record, None, said, written=frozenset(made), suspects=tuple(asked))

    return run_without


@given(st.integers(0, 10), st.integers(0, 10))
def test_each_step_of_a_pipeline_is_found_and_no_input(steps, inputs):
    made = [f"out/{letter}.pkl" for letter in "abcdefghij"[:steps]]
    kept = find_kept(pipeline(made, [f"data/{letter}.csv" for letter in "abcdefghij"[:inputs]]))
    assert (sorted(kept.files), kept.doubts) == (made, ())


def test_a_runner_that_lacks_an_input_may_end_with_any_status_but_a_signals():
    assert not find_kept(pipeline([], ["data.csv"], failure=255)).doubts
    assert find_kept(pipeline([], ["data.csv"], failure=137)).doubts


def test_the_cap_on_experiments_leaves_a_doubt():
    kept = find_kept(pipeline([], [f"{'x' * number}.csv" for number in range(1, MOST_EXPERIMENTS + 2)]))
    assert len(kept.doubts) == 1 and "kept results" in kept.doubts[0]
