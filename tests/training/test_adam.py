import numpy as np

from pithwise.training.adam import Adam


def test_follows_the_published_rule():
    random = np.random.default_rng(0)
    value = random.normal(size=(4, 3))
    adam, mean, square = Adam({"w": value.copy()}, rate=0.01, epsilon=1e-3), 0, 0
    for step in range(1, 30):
        gradient = random.normal(size=(4, 3))
        adam.step({"w": gradient})
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        value -= 0.01 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-3)
    np.testing.assert_allclose(adam.parameters["w"], value)


def test_a_step_by_rows_moves_those_rows_alone():
    random = np.random.default_rng(0)
    rows = random.permutation(900)[:500]
    sparse, dense = Adam({"w": np.ones((900, 200))}), Adam({"w": np.ones((500, 200))})
    for gradient in random.normal(size=(3, 500, 200)):
        sparse.step({"w": gradient}, rows={"w": rows})
        dense.step({"w": gradient})
    np.testing.assert_array_equal(sparse.parameters["w"][rows], dense.parameters["w"])
    assert (np.delete(sparse.parameters["w"], rows, axis=0) == 1).all()


def test_a_restored_state_goes_on_alike():
    first, second = (Adam({"w": np.zeros(3), "b": np.zeros(())}) for _ in range(2))
    first.step({"w": np.arange(3.0), "b": np.array(2.0)})
    second.restore(first.state())
    for adam in first, second:
        adam.step({"w": np.ones(3), "b": np.array(-1.0)})
    np.testing.assert_equal(second.state(), first.state())
