"""Times whole Monte Carlo fits to the data sets of shapes.py beside R and ergmx, as ergm_kinds.py does."""

from ergm_kinds import compare
from kinds import Kind
from shapes import RESTRICTED, SHAPES

if __name__ == "__main__":
    kinds = [
        Kind(shape.name, shape.make, shape.formula, shape.directed, shape.constraints, shape.command)
        for shape in SHAPES + RESTRICTED
    ]
    compare(__doc__, kinds, limit=15, patience=(10.5, 5.2))
