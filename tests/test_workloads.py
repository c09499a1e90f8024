"""How the hardware benchmark counts steps."""
import sys
import unittest

from harness import TESTS

sys.path.insert(0, f"{TESTS}/hardware")
from workloads import steps_within  # noqa: E402


class Window(unittest.TestCase):
    def test_a_step_counts_by_its_part_inside_the_window(self):
        self.assertEqual(steps_within([0, 1, 3, 4, 8, 9], start=2, stop=5), 0.5 + 1 + 0.25)

    def test_a_step_that_is_longer_than_the_window_counts_for_less_than_one(self):
        self.assertEqual(steps_within([0, 8], start=2, stop=4), 0.25)
