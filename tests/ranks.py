"""Launches ranks under real mpirun and reads what the real runtime gave them."""
import unittest

from harness import Case, numbers, truth

WITH_HIP = ("witness", "--hip")


def cpus_of(machine, cores):
    """Both threads of the cores, which are a list or a text such as "48-55"."""
    threads = truth(machine.split()[0])["core_cpus"]
    return sorted(cpu for core in (numbers(cores) if isinstance(cores, str) else cores)
                  for cpu in threads[core])


def gpus_of(witness):
    """The GPUs that HSA, and so OpenMP, shows."""
    return [gpu["index"] for gpu in witness["gpus"]]


def hip_gpus_of(witness):
    """The GPUs that HIP shows to `witness --hip`."""
    return [device["index"] for device in hip_devices_of(witness)]


def hip_devices_of(witness):
    if "no HIP" in witness.get("error", ""):
        raise unittest.SkipTest(witness["error"])
    index = {gpu["pci"]: gpu["index"] for gpu in witness["gpus"]}
    return [dict(device, index=index[device["pci"]]) for device in witness["hip"]]


def masks_of(witness):
    """The CUs of each masked GPU, as they reached the driver."""
    return {gpu["index"]: gpu["cu_bits"] for gpu in witness["gpus"] if gpu["cu_mask"]}


class RanksCase(Case):
    def launch(self, machine, count, *options, mpirun=(), program=("witness", ), warnings=0, **env):
        """The witnesses of Open MPI's ranks, by rank. Their messages are left in self.stderr."""
        self.need("mpirun.openmpi")
        if "--no-gpu" not in program:
            self.need_runtime_for(machine)
        seen, self.stderr = self.witnesses(machine, "mpirun.openmpi", "--oversubscribe", *mpirun,
                                           "-np", count, "gpurun", *options, *program, **env)
        self.assertEqual(self.stderr.count("gpurun: "), warnings, self.stderr)
        self.assertEqual(len(seen), count)
        for witness in seen:
            for gpu in witness.get("gpus", []):
                self.assertIs(gpu.get("cu_mask_refused"), False, gpu)
        return sorted(seen, key=lambda witness: int(witness["env"]["OMPI_COMM_WORLD_LOCAL_RANK"]))

    def assert_divided(self, whole, parts):
        """The parts are disjoint, and together they are the whole."""
        self.assertEqual(sorted(member for part in parts for member in part), sorted(whole))
