import pytest

from tdlcore import bounds


@pytest.mark.parametrize("n, s, margin", [(1, 1, 1.0), (10**6, 100, 0.05)])
def test_each_dot_is_where_its_bound_drops_below_1(n, s, margin, defined_in):
    figure = defined_in("margins").bounds_sliders(n, s, margin, 0.05)
    shown = [trace for trace in figure.data if trace.visible]
    dots = {trace.name: trace.x[0] for trace in shown if trace.mode == "markers"}
    assert len(dots) == 6
    for name, m in dots.items():
        lists = name.startswith("list")
        if "no margin" in name:
            bound = bounds.list_bound if lists else bounds.multilevel_bound
            height = bound(round(m), n, s, 0.05)
        else:
            bound = bounds.list_margin_bound if lists else bounds.multilevel_margin_bound
            cover = "greedy" if "greedy" in name else "zhang"
            height = bound(round(m), 1, margin, s=s, delta=0.05, cover=cover)
        assert height == pytest.approx(1, abs=0.01)
