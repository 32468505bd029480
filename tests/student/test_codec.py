import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from spikekit.checks.calls.asking import Outcome, ask
from spikekit.checks.calls.codec import Opaque, decode, encode
from spikekit.checks.compare import difference
from spikekit.checks.wording import show_difference

SEEDED = settings(max_examples=300, deadline=None, derandomize=True)
DTYPES = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()
ARRAYS = arrays.arrays(DTYPES, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just(10**400)
VALUES = st.recursive(
    SCALARS | ARRAYS | st.complex_numbers() | ARRAYS.map(lambda row: [row] * 6),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner, inner),
    max_leaves=8,
)
WORDS = (
    "int array rows tuple dict complex opaque value error uses changed generators kind <f8 |O <U0"
)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from([*WORDS.split(), "", "AAAAAAAAAAA="]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(WORDS.split()), inner),
    max_leaves=12,
)


def across(value):
    return decode(json.loads(json.dumps(encode(value))))


@SEEDED
@given(VALUES)
def test_plain_data_survives_the_trip(value):
    np.testing.assert_equal(across(value), value)
    assert type(across(value)) is type(value)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (np.float32(0.5), 0.5),
        (np.uint8(7), 7),
        (np.True_, True),
        (Fraction(10**30), 10**30),
        (Fraction(1, 4), 0.25),
        (Decimal("0.5"), 0.5),
        (range(2), [0, 1]),
        (np.array([10**30]), [10**30]),
        ({1}, Opaque("set")),
    ],
)
def test_other_styles_become_plain_data(value, plain):
    assert across(value) == plain


@SEEDED
@given(JSON | st.builds(lambda *parts: {"array": list(parts)}, JSON, JSON, JSON))
def test_any_json_gives_a_value_or_a_clean_refusal(data):
    try:
        value = decode(data)
    except ValueError:
        return
    assert encode(across(value)).__repr__() == encode(value).__repr__()


def test_an_integer_survives_at_any_size():
    assert across(10**5000) - 10**5000 == 0


def test_an_empty_array_cannot_claim_a_huge_shape():
    with pytest.raises(ValueError, match="too large"):
        decode({"array": ["<f8", [10**12, 0], ""]})


@SEEDED
@given(JSON)
def test_any_reply_gives_an_outcome(reply):
    assert isinstance(ask(lambda *_: reply, "f", [np.random.default_rng(0)]), Outcome)


@SEEDED
@given(VALUES, st.sampled_from([3, 10**400, 0.3, np.eye(2), np.ones(3), (0.5, np.ones(2), 2)]))
def test_any_value_can_be_compared_and_shown(got, expected):
    if found := difference(got, [expected], 1e-6, 1e-9):
        assert show_difference(found).startswith("returned ")
    else:
        assert not difference(expected, [got], 1e-5, 1e-8)
