from tests.merge.pairs import Pair, merges

SHAPE, SQUARE = "src/shop/Shape.java", "src/shop/Square.java"


def test_a_class_that_one_side_adds_must_implement_what_the_other_adds_to_its_interface(repo):
    _, alpha, beta = Pair.of(repo.commit({SHAPE: "package shop;\ninterface Shape {\n}\n"}))
    alpha.write({SHAPE: "package shop;\ninterface Shape {\n  int area();\n}\n"})
    square = (
        "package shop;\nclass Square implements Shape {\n  public int area() { return 1; }\n}\n"
    )
    beta.write({SQUARE: square})
    assert "names, members and calls in java" in alpha.run("merge-check").stdout
    beta.write({SQUARE: square.replace("area()", "area(int scale)")})
    (found,) = merges(alpha, status=1)["beta"]["regressions"]
    assert (found["path"], found["line"]) == (SQUARE, 2)
    assert f"`Square` does not implement `Shape.area()` ({SHAPE}:3)" in found["message"]
