"""usage: flux_shell.py TASKMAP RANKS COMMAND...

Stands in for Flux's job shell on one node: starts the command as each of the comma-separated
ranks, and answers their PMI questions as flux-core's simple server does. With an empty TASKMAP
it knows no task map, and with "-" it offers no PMI. Each question is printed.
"""
import os
import socket
import subprocess
import sys
import threading


def serve(connection):
    for line in connection.makefile():
        os.write(1, line.encode())
        fields = dict(field.split("=", 1) for field in line.split())
        known = taskmap and fields["cmd"] == "get" and fields["key"] == "flux.taskmap"
        connection.sendall(f"cmd=get_result rc=0 value={taskmap}\n".encode() if known else
                           b"cmd=get_result rc=4\n")


taskmap, ranks, *command = sys.argv[1:]
with open("/proc/self/comm", "w") as name:
    name.write("flux-shell")
tasks = []
for local_id, rank in enumerate(ranks.split(",")):
    ours, theirs = socket.socketpair()
    env = {"FLUX_TASK_LOCAL_ID": str(local_id), "FLUX_TASK_RANK": rank, "SIM_TAG": str(local_id),
           "CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": "0,1,2,3,4,5,6,7"}
    if taskmap != "-":
        env.update(PMI_FD=str(theirs.fileno()), PMI_RANK=rank)
    tasks.append(subprocess.Popen(command, env={**env, **os.environ}, pass_fds=[theirs.fileno()]))
    threading.Thread(target=serve, args=[ours], daemon=True).start()
sys.exit(max(task.wait() != 0 for task in tasks))
