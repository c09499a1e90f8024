"""Jobs whose ranks differ, under real Slurm on the simulated frontier."""
from launched import GPUS, as_list, in_order, threads, wired
from test_slurm import SlurmCase, cpus_of


class Roles(SlurmCase):
    def multi_prog(self, options, *lines):
        with open(f"{self.home}/programs", "w") as file:
            file.write("\n".join(lines) + "\n")
        witnesses, said = self.run_job(f"srun {options} --multi-prog programs")
        self.assertEqual(said, [])
        return in_order(witnesses, "SLURM_PROCID")

    def assert_in_numa_nodes_of_their_gpus(self, ranks):
        for rank in ranks:
            self.assertEqual({cpu % 64 // 16 for cpu in rank.cpus},
                             {GPUS[gpu]["numa"] for gpu in rank.gpus})

    def test_tasks_that_do_not_run_gpurun_keep_their_cores_and_are_not_counted(self):
        ranks = self.multi_prog("-N1 -n64 -c2 --gres=gpu:8", "0-7,16-63 true",
                                "8-15 gpurun -q --gpu-ranks 8-15 witness")
        plain = self.multi_prog("-N1 -n64 -c2 --gres=gpu:8", "0-7,16-63 true", "8-15 witness")
        self.assertEqual(sorted(rank[:2] for rank in ranks), [([gpu], [None]) for gpu in range(8)])
        self.assert_cpus_split(ranks, cpus_of(plain))

    def test_unbound_tasks_follow_a_map_beside_one_that_does_not_run_gpurun(self):
        ranks = self.multi_prog("-N1 -n4 -c32 --cpu-bind=none --gres=gpu:8", "0 true",
                                "1-3 gpurun --gpu-map -,6,6,0+1 --cores 1,3*2,16 witness")
        self.assertEqual([(rank.gpus, len(rank.cpus)) for rank in ranks],
                         [([6], 6), ([6], 6), ([0, 1], 32)])
        self.assert_gpus_divided(ranks[:2])
        self.assert_in_numa_nodes_of_their_gpus(ranks)

    def test_job_wide_ranks_are_found_on_each_node(self):
        for spread in "block", "cyclic":
            ranks = self.srun(f"-N2 -n6 -c8 -m {spread} --gres=gpu:8",
                              "gpurun -q --gpu-ranks job:1-3 witness")
            self.assertEqual([len(rank.gpus) for rank in ranks], [0, 1, 1, 1, 0, 0])

    def test_pinned_tasks_take_the_gpus_next_to_them(self):
        firsts = range(1, 64, 8)
        ranks = self.srun(f"-N1 -n8 -c16 --gres=gpu:8 --cpu-bind=map_cpu:{as_list(firsts)}")
        self.assertEqual([rank.cpus for rank in ranks], [[cpu] for cpu in firsts])
        for rank in ranks:
            self.assertIn(*rank.cpus, wired(*rank.gpus))

    def test_four_tasks_with_a_gpu_each_move_next_to_it(self):
        for step in "-c32", "-c16 --threads-per-core=1":
            ranks = self.srun(f"-N1 -n4 {step} --gpus-per-task=1", "gpurun --strict witness")
            self.assert_in_numa_nodes_of_their_gpus(ranks)
            self.assert_cpus_split(ranks, cpus_of(ranks))

    def test_a_nodes_only_task_keeps_its_eight_gpus(self):
        ranks = self.srun("-N2 --ntasks-per-node=1 -c128 --gpus-per-task=8")
        self.assertEqual(ranks, [(list(range(8)), [None] * 8, threads("0-63"))] * 2)

    def test_the_shell_of_a_terminal_has_its_whole_gpu(self):
        witnesses, _ = self.run_job(
            "echo 'gpurun witness; exit' | python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "
            "srun -N1 -n8 --gres=gpu:1 --pty sh")
        self.assertEqual([gpu["cu_bits"] for one in witnesses for gpu in one["gpus"]], [None])
