import pytest

from lego_core.ui.shared.text import plain


@pytest.mark.parametrize(
    "name", ["depth (cm) ≤ 50", "18:54:25", "ratio 1:2", "Genre--Rock", "age>=18", "@home"]
)
def test_ordinary_names_gain_no_invisible_character(name):
    assert plain(name).replace("\\", "") == name
