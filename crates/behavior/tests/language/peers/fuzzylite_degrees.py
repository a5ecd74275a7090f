"""Rates fuzzy conditions with pyfuzzylite.

Each line of standard input is `X Y | NAME SHAPE NUMBER... | ... | CONDITION`, where the
condition is about the variables x and y, which both have all the terms. Prints its degree.
"""

import sys

import fuzzylite as fl


def term(name, shape, *numbers):
    numbers = [float(number) for number in numbers]
    if shape == "logistic":
        return fl.Sigmoid(name, numbers[0], 1 / numbers[1])
    if shape == "curve":
        return fl.Discrete(name, fl.Discrete.to_xy(numbers[::2], numbers[1::2]))
    kinds = {
        "ramp": fl.Ramp,
        "triangle": fl.Triangle,
        "trapezoid": fl.Trapezoid,
        "bell": fl.Gaussian,
    }
    return kinds[shape](name, *numbers)


for line in sys.stdin:
    values, *terms, condition = line.strip().split("|")
    engine = fl.Engine()
    for name, value in zip("xy", values.split()):
        variable = fl.InputVariable(name, terms=[term(*it.split()) for it in terms])
        variable.value = float(value)
        engine.input_variables.append(variable)
    antecedent = fl.Antecedent(condition)
    antecedent.load(engine)
    print(float(antecedent.activation_degree(fl.Minimum(), fl.Maximum())))
