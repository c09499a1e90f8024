"""The line that docs/recipes.md gives for LUMI and Frontier, under real Slurm."""
import recipes
import test_slurm
from launched import GPUS


class Recipes(test_slurm.SlurmCase):
    def test_each_rank_has_seven_cores_of_its_gpus_l3_group(self):
        (recipe,) = recipes.read()["LUMI and Frontier"]
        options = recipe.line.removeprefix("srun ").removesuffix(" gpurun ./app")
        ranks = self.srun(f"-N1 --exclusive {options}")
        self.assertEqual([(list(rank.gpus), len(rank.cpus)) for rank in ranks],
                         [([gpu], 7) for gpu in range(8)])
        for rank, gpu in zip(ranks, GPUS):
            self.assertLessEqual(set(rank.cpus), set(gpu["nearest_cores"]))
