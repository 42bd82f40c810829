import numpy as np
import pytest
from scipy.spatial import Delaunay

from render import raster

SIDE = 32


def draw(points, triangles):
    """Each pixel's count of covered samples, and the number of its nearest triangle."""
    points = np.array(points, np.float32)
    triangles = raster.facing(points, np.array(triangles, np.uint32))
    samples = np.full((SIDE, SIDE, 8), raster.EMPTY)
    slopes = np.empty((len(triangles), 6), np.float32)
    numbers = raster.rasterise(points, triangles, 0, samples, np.zeros(SIDE, bool), slopes)
    return (samples != raster.EMPTY).sum(axis=2), samples.min(axis=2) & numbers


def test_coverage_adds_up_to_the_area_and_edges_get_every_grade():
    covered, _ = draw([(2.3, 1.1, 0.5), (4.2, 29.7, 0.5), (30.1, 12.4, 0.5)], [(0, 1, 2)])
    assert covered.sum() / 8 == pytest.approx((27.8 * 28.6 - 1.9 * 11.3) / 2, rel=0.01)
    assert set(covered.ravel()) == set(range(9))


def test_the_back_of_a_triangle_is_not_drawn():
    assert not draw([(2, 1, 0.5), (30, 12, 0.5), (4, 29, 0.5)], [(0, 1, 2)])[0].any()


@pytest.mark.parametrize("seed", range(5))
def test_a_sheet_larger_than_the_picture_has_no_cracks(seed):
    corners = [(-50, -50), (90, -50), (-50, 90), (90, 90)]
    xy = np.vstack([corners, np.random.default_rng(seed).uniform(-5, SIDE + 5, (400, 2))])
    covered, _ = draw(np.column_stack([xy, np.full(len(xy), 0.5)]), Delaunay(xy).simplices[:, ::-1])
    assert (covered == 8).all()


@pytest.mark.parametrize("flat", [0, 1])
def test_crossing_triangles_each_show_where_they_are_nearer(flat):
    points = [(0, 0, 0.25), (0, 64, 0.25), (64, 0, 0.25), (0, 0, 0), (0, 64, 0), (64, 0, 1)]
    _, nearest = draw(points, np.roll([(0, 1, 2), (3, 4, 5)], flat, axis=0))
    assert (nearest[:, :16] != flat).all()
    assert (nearest[:, 16:] == flat).all()
