"""Explains an exception by its cause, in our own words. The case's detail quotes the line."""

import re
from functools import lru_cache

from spikekit.checks.calls.asking import Error

# What NumPy and SciPy no longer have, though much code on the web still uses it.
REMOVED = {"np.math": "math", "np.product": "np.prod", "np.cumproduct": "np.cumprod", "np.trapz": "np.trapezoid", "np.asscalar": "float", "np.asfarray": "np.asarray", "np.float": "float", "np.int": "int", "np.float_": "float", "np.Inf": "np.inf", "np.infty": "np.inf", "np.NINF": "-np.inf", "np.NaN": "np.nan", "np.mat": "np.array", "np.round_": "np.round"}  # fmt: skip
CAUSES = {
    **{
        rf"'numpy' has no attribute '{old[3:]}'|`{old}` was removed": f"`{old}` has been removed from NumPy. Use `{new}`."
        for old, new in REMOVED.items()
    },
    r"module '\S+' has no attribute|cannot import name": "The library has no function of the name that you use. It may be misspelt, or have been renamed.",
    r"math domain error|expected a (positive|nonnegative) input": "A `math` function got a value that it is not defined for, such as the logarithm of 0.",
    r"for \^|bitwise_xor": "`^` is not a power in Python. Write `**`.",
    r"factorial\(\) not defined for neg|must be a non-negative int": "A factorial or `math.comb` gets a negative number. Deal with that case first.",
    r"converted to (a )?(Python scalars|scalar index)": "Something that takes one number, such as a `math` function, `float` or `range`, gets an array.",
    r"truth value of an array": "`if`, `and` and `max` take one number, not an array. Try np.where.",
    r"Cannot cast ufunc": "An in-place step such as `+=` or `/=` cannot store fractions in an array of integers.",
    r"float\d*' object cannot be interpreted as an int": "A float is used where a whole number is needed. `/` always gives a float, and `//` does not.",
    r"only integers, slices|indices must be|used as indices must": "An index is not an integer. Is it a float, or a value where a position belongs?",
    r"zero-size array|empty sequence|iterable argument is empty|cannot be empty|shapes.*\(0,|from shape \(0,": "An array or a slice is empty. A slice is empty if it stops at 0 or starts below 0.",
    r"int too large to convert to C|out of bounds for u?int": "An integer is too large for NumPy's integer type. Python's own integers have no limit.",
    r"^OverflowError": "A power, an exponential or a factorial grows too large for a float. Avoid ever forming it.",
    r"loop of ufunc does not support": "A NumPy function gets something that it cannot hold as a float, such as a huge integer.",
    r"Integers to negative integer powers": "NumPy cannot raise an integer to a negative power. Make it a float first.",
    r"^ZeroDivisionError": "You divide by something that is 0. What does the docstring ask for there?",
    r"AxisError|tuple index out of range|too many indices|invalid index to scalar": "Your code uses an axis or an item that is not there. Check the shapes in the docstring.",
    r"out of bounds for axis|index out of range": "An index runs past the end of an array or a list. Check its length, and your loop's limits.",
    r"not aligned|mismatch in its core dim": "The inner lengths of a matrix product do not match. Check its order, and any transpose.",
    r"could not (be )?broadcast|boolean index did not match": "You combine two arrays whose shapes do not line up. Print both: is an axis missing or swapped?",
    r"setting an array element with a seq|inhomogeneous": "You store an array where one number fits, or join arrays of different lengths.",
    r"cannot reshape": "A reshape asks for a different number of values from the number that the array holds.",
    r"NoneType": "A value is `None`. Do you keep the result of a function that returns nothing?",
    r"has no len\(\)|unsized object|(int|float)\d*' object (is not (iter|subs)|has no attr)|over a 0-d": "You treat a single number as if it were an array. Check the docstring for what each argument is.",
    r"'list' object has no attr|for .*'list'|multiply sequence": "You treat a list as if it were an array. Convert it with `np.array` first.",
    r"ndarray' object has no attr": "You use a method that arrays lack. The arguments are NumPy arrays, not lists or tables.",
    r"object is not callable": "You call something that is not a function. Is a `*` missing, or does a variable hide its name?",
    r"values to unpack|cannot unpack": "You unpack a different number of values from the number that there are.",
    r"positional argument|unexpected keyword": "A call's arguments do not fit its function. Keep the signature, and check each call you make.",
    r"^UnboundLocalError": "A variable is read before it is set. Does every path set it?",
    r"^NameError": "Your code uses a name that is not defined. Check its spelling, and that its cell has run.",
    r"^RecursionError": "The recursion goes too deep. Is there a base case, or would a loop do?",
    r"^ModuleNotFoundError": "You import a package that is not installed. Use math, numpy and scipy.",
}
REFUSED = "Your own `raise` or `assert` refuses an input that the docstring allows."
UNEXPLAINED = "Call your function yourself on a case like this, and read the traceback."


@lru_cache(256)
def cause_of(summary: str) -> str:
    return next((hint for words, hint in CAUSES.items() if re.search(words, summary)), "")


def exception_hint(error: Error) -> str:
    if error.line.startswith(("raise ", "assert ")):
        return REFUSED
    return cause_of(error.summary)
