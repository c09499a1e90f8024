"""How many tasks Flux has on this node, against stand-ins for its job shell and its command."""
import os
import sys

from harness import ENV, TESTS, on
from launched import LaunchCase, in_order, parse

QUESTION = "cmd=get kvsname=flux key=flux.taskmap"
UNEVEN = "[[0,2,9,1],[2,1,3,1]]"  # nodes with 9, 9 and 3 tasks


def wrapped(blocks):
    return f'{{"version":1,"map":{blocks}}}'


class Flux(LaunchCase):
    def node(self, shell_map, ranks, tasks, nodes, command_map=None, gpurun=("gpurun",),
             machine="frontier"):
        """What the node's tasks get, the questions to the shell, and the calls of `flux`."""
        directory = self.scratch()
        with open(f"{directory}/flux", "w") as flux:
            flux.write(f'#!/bin/sh\necho "flux $*" >>{directory}/calls\n'
                       + (f"echo '{command_map}'" if command_map else "exit 1"))
        os.chmod(f"{directory}/flux", 0o755)
        done = self.succeed(
            on(machine, sys.executable, f"{TESTS}/flux_shell.py", shell_map,
               ",".join(map(str, ranks)), *gpurun, "witness"),
            PATH=f"{directory}:{ENV['PATH']}", FLUX_JOB_SIZE=str(tasks), FLUX_JOB_NNODES=str(nodes),
            FLUX_JOB_ID="ƒ2a", FLUX_JOB_TMPDIR=directory, SIM_OUT=f"{directory}/out")
        self.assertEqual(done.stderr.count("\n"), len(ranks) == 9, done.stderr)  # on 8 GPUs
        with open(f"{directory}/out") as out, open(f"{directory}/calls", "a+") as calls:
            calls.seek(0)
            return (in_order(parse(out.read())[0], "SIM_TAG"), done.stdout.splitlines(),
                    calls.read().splitlines())

    def test_nothing_is_asked_on_one_node_or_with_one_task_on_each(self):
        self.assertEqual(self.node("", range(3), 3, 1), (self.planned(3), [], []))
        (alone,), questions, calls = self.node("", [7], 9, 9)
        self.assertEqual((alone.gpus, questions, calls), (list(range(8)), [], []))

    def test_the_shell_tells_each_node_its_own_count(self):
        ranks, questions, calls = self.node(wrapped(UNEVEN), range(9, 18), 21, 3)
        self.assertEqual((ranks, questions, calls), (self.planned(9), [QUESTION] * 9, []))
        self.assert_gpus_divided(ranks)
        self.assertEqual(self.node(wrapped(UNEVEN), range(18, 21), 21, 3)[0], self.planned(3))

    def test_tasks_that_go_round_the_nodes_are_counted(self):
        cyclic = wrapped("[[0,2,1,2],[0,1,1,1]]")
        self.assertEqual(self.node(cyclic, [0, 2, 4], 5, 2)[0], self.planned(3))
        self.assertEqual(self.node(cyclic, [1, 3], 5, 2)[0], self.planned(2))

    def test_without_the_shells_answer_one_task_asks_for_the_node(self):
        for shell_map in "", "-":
            ranks, _, calls = self.node(shell_map, range(18, 21), 21, 3, command_map=UNEVEN)
            self.assertEqual((ranks, calls), (self.planned(3), ["flux job taskmap ƒ2a"]))

    def test_without_any_answer_no_count_is_guessed(self):
        for answer in None, "[[0,2,9", "[[0,1,2,1]]":
            ranks, _, calls = self.node("-", [8, 9], 32, 2, command_map=answer)
            self.assertEqual(([rank[:2] for rank in ranks], len(calls)),
                             ([([0], [None]), ([1], [None])], 1))

    def test_tasks_on_part_of_a_node_keep_all_the_cores_that_they_asked_for(self):
        far_from_gpu_0 = ("env", "CUDA_VISIBLE_DEVICES=0", "gpurun", "-q")
        ranks, _, _ = self.node("", [0], 1, 1, gpurun=far_from_gpu_0, machine="frontier --cpus 0-3")
        self.assertEqual(ranks, [([0], [None], [0, 1, 2, 3])])

    def test_an_inner_gpurun_does_not_ask_again(self):
        ranks, questions, _ = self.node(wrapped(UNEVEN), range(18, 21), 21, 3,
                                        gpurun=("gpurun", "gpurun"))
        self.assertEqual((ranks, questions), (self.planned(3), [QUESTION] * 3))

    def test_a_socket_that_is_not_the_shells_is_left_alone(self):
        reuse = ("import os, socket, subprocess, sys\n"
                 "ours, theirs = socket.socketpair()\n"
                 "fd = os.dup2(theirs.fileno(), int(os.environ['PMI_FD']))\n"
                 "subprocess.run(sys.argv[1:], pass_fds=[fd], check=True)\n"
                 "theirs.send(b'nothing else')\n"
                 "assert ours.recv(99) == b'nothing else'")
        ranks, _, _ = self.node(wrapped(UNEVEN), range(18, 21), 21, 3, command_map=UNEVEN,
                                gpurun=(sys.executable, "-c", reuse, "gpurun"))
        self.assertEqual(ranks, self.planned(3))
