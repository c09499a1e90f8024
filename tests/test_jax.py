"""jax.distributed.initialize() takes the devices of JAX_LOCAL_DEVICE_IDS, or else the one that has
the number of the local rank."""
from harness import Case, on

IDS = "JAX_LOCAL_DEVICE_IDS"
PYTHON = "python3", "-Sc", f"import os; print(os.environ.get('{IDS}'))"
RANK_1 = "gpurun --rank 1 --ranks 2"


class LocalDevices(Case):
    def ids(self, line, machine="perlmutter", **env):
        return self.succeed(on(machine, *line.split(), *PYTHON), **env).stdout.strip()

    def test_a_rank_is_led_to_the_devices_that_it_is_left(self):
        for machine in "perlmutter", "frontier":
            for options, ids in ("", "0"), ("--gpus-per-rank 2", "0,1"), ("--visible first", "0"):
                with self.subTest(machine, options=options):
                    self.assertEqual(self.ids(f"{RANK_1} {options}", machine), ids)

    def test_an_inner_job_gets_its_own(self):
        outer = f"{RANK_1} --gpus-per-rank 2 python3 -Sc"
        starts = "__import__('os').execvp('gpurun',__import__('sys').argv[1:])"
        self.assertEqual(self.ids(f"{outer} {starts} gpurun --rank 2 --ranks 4"), "0")

    def test_nothing_is_set_where_jaxs_own_choice_exists(self):
        for line in "gpurun", f"{RANK_1} --visible all":
            self.assertEqual(self.ids(line), "None")

    def test_the_users_value_is_kept(self):
        self.assertEqual(self.ids(f"{RANK_1} --gpus-per-rank 2", **{IDS: "1"}), "1")
