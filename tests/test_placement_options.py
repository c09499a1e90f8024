"""What each option does to a placement, under real mpirun and the real runtime."""
from harness import numbers, on
from ranks import WITH_HIP, RanksCase, cpus_of, gpus_of, hip_gpus_of, masks_of

NO_GPU = ("witness", "--no-gpu")


class Cores(RanksCase):
    def cpus(self, count, *options, **env):
        return [
            rank["cpus"]
            for rank in self.launch("frontier", count, *options, program=NO_GPU, **env)]

    def test_bind_all_deals_out_the_cores_of_idle_gpus_too(self):
        first, second = self.cpus(2, "--bind", "all")
        self.assertEqual((len(first), len(second)), (64, 64))
        self.assert_divided(range(128), [first, second])
        self.assertLessEqual(set(numbers("48-63")), set(first))
        self.assertLessEqual(set(numbers("16-31")), set(second))

    def test_bind_keep_leaves_the_launchers_binding(self):
        self.assertEqual(self.cpus(2, "--bind", "keep", warnings=2), [[0, 64], [1, 65]])
        self.assertIn("the rank stays on CPUs 1,65, far from its GPU 2", self.stderr)

    def test_places_that_name_cpus_leave_the_launchers_binding(self):
        self.assertEqual(self.cpus(2, OMP_PLACES="{0},{1}", warnings=4), [[0, 64], [1, 65]])
        self.assertIn("names CPUs outside the mask, which is 1,65", self.stderr)

    def test_a_binding_by_level_is_split_again(self):
        self.assertEqual(self.cpus(2, mpirun=("--bind-to", "hwthread"), OMP_PLACES="cores"),
                         [cpus_of("frontier", "48-63"),
                          cpus_of("frontier", "16-31")])

    def test_cpus_narrows_the_pool_and_draws_ranks_to_the_gpus_near_it(self):
        self.assertEqual(self.cpus(2, "--cpus", "0-3,32-33,96"), [[0, 1, 2, 3], [32, 33, 96]])

    def test_no_smt_leaves_one_thread_of_each_core(self):
        self.assertEqual(self.cpus(2, "--no-smt"), [numbers("48-63"), numbers("16-31")])

    def test_a_request_for_more_threads_than_are_near_is_met(self):
        first, second = self.cpus(2, OMP_NUM_THREADS="48")
        self.assertEqual((len(first), len(second), len({*first, *second})), (64, 64, 128))
        self.assertLessEqual(set(numbers("48-63")), set(first))
        self.assertLessEqual(set(numbers("16-31")), set(second))

    def test_omp_bind_pins_a_thread_to_each_core(self):
        rank = self.launch("frontier", 8, "--omp-bind", program=NO_GPU)[0]
        self.assertEqual(rank["env"]["OMP_NUM_THREADS"], "8")
        self.assertIn(rank["env"]["OMP_PROC_BIND"], ("close", "spread", "true"))
        self.assertIn("OMP_PLACES", rank["env"])

    def test_m_binds_memory_to_the_gpus_node_and_l_allocates_locally(self):
        self.assertEqual(
            [rank["mempolicy"] for rank in self.launch("frontier", 4, "-m", program=NO_GPU)],
            [{"mode": "bind", "nodes": [node]} for node in (3, 1, 0, 2)])
        for options in (["-l"], ["-l", "-m"], ["-m", "-l"]):
            (alone, ), _ = self.witnesses("frontier", "gpurun", *options, *NO_GPU)
            self.assertEqual(alone["mempolicy"]["mode"], "local", options)


class Sharing(RanksCase):
    def test_cyclic_order_deals_gpus_in_turn_and_still_divides_them(self):
        ranks = self.launch("frontier", 4, "--order", "cyclic", ROCR_VISIBLE_DEVICES="5,2")
        self.assertEqual([gpus_of(rank) for rank in ranks], [[5], [2], [5], [2]])
        self.assert_divided(range(110), [masks_of(rank)[5] for rank in ranks[::2]])
        self.assert_divided(range(110), [masks_of(rank)[2] for rank in ranks[1::2]])

    def test_no_cu_mask_shares_in_blocks(self):
        ranks = self.launch("frontier", 4, "--no-cu-mask", ROCR_VISIBLE_DEVICES="5,2")
        self.assertEqual([(gpus_of(rank), masks_of(rank)) for rank in ranks],
                         [([gpu], {}) for gpu in (5, 5, 2, 2)])

    def test_cu_shares_gives_unequal_parts_in_whole_grains(self):
        ranks = self.launch("mi300a", 3, "--cu-shares", "4,1,1", ROCR_VISIBLE_DEVICES="2")
        masks = [masks_of(rank)[2] for rank in ranks]
        self.assert_divided(range(228), masks)
        for rank, mask, due in zip(ranks, masks, (152, 38, 38)):
            self.assertLess(abs(len(mask) - due), 6)
            self.assertEqual(len({sum(cu % 6 == die for cu in mask) for die in range(6)}), 1)
            self.assertEqual(rank["env"]["OMPX_TARGET_TEAM_PROCS"], str(len(mask)))

    def test_spare_parts_of_cu_shares_are_dropped_with_a_warning(self):
        plan = self.plan("frontier", 16, "--cu-shares", "4,1,1")
        self.assertEqual([len(rank["gpus"][0]["cu_mask"]) for rank in plan["ranks"]], [88, 22] * 8)
        self.assertEqual(["--cu-shares" in warning for warning in plan["warnings"]], [True])

    def test_cu_shares_with_too_few_parts_is_refused(self):
        self.refuse(on("frontier", "gpurun", "--cu-shares", "4,1", "--plan", 24), "--cu-shares",
                    "3")

    def test_with_fewer_grains_than_ranks_nobody_is_masked(self):
        plan = self.plan("mi300a", 39, ROCR_VISIBLE_DEVICES="0")
        self.assertEqual({rank["gpus"][0]["cu_mask"] for rank in plan["ranks"]}, {None})


class Visible(RanksCase):
    def launch_sharing(self, mode):
        """Six ranks on GPUs 6, 1 and 4, of which each must have masked only its own."""
        ranks = self.launch("frontier", 6, "--visible", mode, program=WITH_HIP,
                            ROCR_VISIBLE_DEVICES="6,1,4", OMP_DEFAULT_DEVICE="1")
        for gpu in (6, 1, 4):
            self.assert_divided(range(110), [masks_of(rank).get(gpu, []) for rank in ranks])
        self.assertEqual([len(masks_of(rank)) for rank in ranks], [1] * 6)
        return ranks

    def assert_device_0_is_its_own(self, ranks):
        for rank, own in zip(ranks, (6, 6, 1, 1, 4, 4)):
            self.assertEqual(hip_gpus_of(rank)[0], own)
            self.assertEqual(gpus_of(rank)[int(rank["env"].get("OMP_DEFAULT_DEVICE", 0))], own)
            self.assertEqual(list(masks_of(rank)), [own])

    def test_own_hides_the_other_gpus(self):
        ranks = self.launch_sharing("own")
        self.assert_device_0_is_its_own(ranks)
        self.assertEqual([len(gpus_of(rank)) for rank in ranks], [1] * 6)

    def test_first_shows_the_pool_with_the_ranks_gpu_in_front(self):
        ranks = self.launch_sharing("first")
        self.assert_device_0_is_its_own(ranks)
        self.assertEqual([sorted(hip_gpus_of(rank)) for rank in ranks], [[1, 4, 6]] * 6)

    def test_hip_hides_the_other_gpus_from_hip_alone(self):
        ranks = self.launch_sharing("hip")
        self.assert_device_0_is_its_own(ranks)
        self.assertEqual([(gpus_of(rank), len(hip_gpus_of(rank))) for rank in ranks],
                         [([6, 1, 4], 1)] * 6)

    def test_all_leaves_the_list_and_masks_device_r_mod_g(self):
        ranks = self.launch_sharing("all")
        self.assertEqual([(hip_gpus_of(rank), list(masks_of(rank))) for rank in ranks],
                         [([6, 1, 4], [own]) for own in (6, 1, 4, 6, 1, 4)])


class SeveralGpus(RanksCase):
    def sets(self, machine, count, size, **env):
        plan = self.plan(machine, count, "--gpus-per-rank", size, **env)
        return [[gpu["index"] for gpu in rank["gpus"]] for rank in plan["ranks"]]

    def test_two_gpus_are_the_dies_of_one_mi250x_with_the_cores_of_both(self):
        ranks = self.launch("frontier", 4, "--gpus-per-rank", 2)
        self.assertEqual([gpus_of(rank) for rank in ranks], [[0, 1], [2, 3], [4, 5], [6, 7]])
        self.assertEqual([rank["cpus"] for rank in ranks],
                         [cpus_of("frontier", c) for c in ("48-63", "16-31", "0-15", "32-47")])
        self.assertEqual([masks_of(rank) for rank in ranks], [{}] * 4)

    def test_dies_find_each_other_in_a_shuffled_list(self):
        self.assertEqual(self.sets("frontier", 2, 2, ROCR_VISIBLE_DEVICES="0,4,1,5"),
                         [[0, 1], [4, 5]])

    def test_sets_do_not_straddle_packages_or_sockets_where_the_counts_allow(self):
        self.assertEqual(self.sets("mi300a-tpx", 4, 2), [[0, 1], [3, 4], [6, 7], [9, 10]])
        self.assertEqual(self.sets("mi300x", 2, 3), [[0, 1, 2], [4, 5, 6]])

    def test_four_gpus_bring_the_cores_and_memory_of_both_their_numa_nodes(self):
        ranks = self.launch("frontier", 2, "--gpus-per-rank", 4, "-m", program=NO_GPU)
        self.assertEqual([(rank["cpus"], rank["mempolicy"]["nodes"]) for rank in ranks],
                         [(cpus_of("frontier", "16-31,48-63"), [1, 3]),
                          (cpus_of("frontier", "0-15,32-47"), [0, 2])])

    def test_all_gives_every_rank_every_gpu_and_divides_the_cores(self):
        ranks = self.launch("frontier", 2, "--gpus-per-rank", "all")
        self.assertEqual([(gpus_of(rank), masks_of(rank)) for rank in ranks],
                         [(list(range(8)), {})] * 2)
        self.assert_divided(range(128), [rank["cpus"] for rank in ranks])

    def test_a_set_comes_first_or_alone_under_visible_first_and_hip(self):
        for mode, count in (("first", 8), ("hip", 2)):
            rank = self.launch("frontier", 2, "--gpus-per-rank", 2, "--visible", mode,
                               program=WITH_HIP)[1]
            self.assertEqual((len(gpus_of(rank)), len(hip_gpus_of(rank))), (8, count))
            self.assertEqual(hip_gpus_of(rank)[:2], [2, 3])

    def test_asking_for_more_gpus_than_the_pool_holds_gives_them_all_and_a_warning(self):
        plan = self.plan("frontier", 1, "--gpus-per-rank", 3, ROCR_VISIBLE_DEVICES="4,1")
        self.assertEqual([gpu["index"] for gpu in plan["ranks"][0]["gpus"]], [4, 1])
        self.assertEqual(len(plan["warnings"]), 1)


class Plans(RanksCase):
    def test_a_launch_is_what_the_plan_said(self):
        options = ["--no-smt", "--cu-shares", "3,1", "--visible", "first", "-m"]
        env = dict(HIP_VISIBLE_DEVICES="7,2", OMP_NUM_THREADS="10")
        plan = self.plan("frontier", 4, *options, **env)
        self.assertEqual((plan["format"], plan["warnings"]), (1, []))
        self.assertEqual([row["rank"] for row in plan["ranks"]], [0, 1, 2, 3])
        for row, rank in zip(plan["ranks"], self.launch("frontier", 4, *options, **env)):
            (gpu, ), seen = row["gpus"], rank["gpus"][0]
            self.assertEqual((row["cpus"], row["numa"]), (rank["cpus"], rank["mempolicy"]["nodes"]))
            self.assertEqual([gpu[field] for field in ("index", "pci", "cus", "cu_mask")],
                             [seen[field] for field in ("index", "pci", "cus", "cu_bits")])
            self.assertEqual(row["env"], {name: rank["env"].get(name) for name in row["env"]})
            self.assertIn("HIP_VISIBLE_DEVICES", row["env"])
