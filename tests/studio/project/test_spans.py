from hypothesis import given
from hypothesis import strategies as st

from studio.project.spans import Span, inside, outside, overlaid
from studio.project.state import CameraSpan

ENDS = st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True).map(sorted)
SHOTS = st.builds(lambda ends, name: CameraSpan(start=ends[0], end=ends[1], camera=name), ENDS, st.sampled_from("ab"))


def by_frame(lane):
    return {frame: shot.camera for shot in lane for frame in range(shot.start, shot.end)}


@given(st.lists(SHOTS), ENDS)
def test_a_lane_behaves_like_a_value_for_each_frame(shots, ends):
    lane, span = (), Span(start=ends[0], end=ends[1])
    for shot in shots:
        lane = overlaid(lane, [shot])
    assert by_frame(lane) == by_frame(shots)
    assert by_frame(inside(lane, span)).keys() == by_frame(lane).keys() & range(*ends)
    assert overlaid(outside(lane, [span]), inside(lane, span)) == lane
