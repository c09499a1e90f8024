"""usage: lease_storm.py DIRECTORY SLOTS

Starts 200 contenders for two slots on each GPU and kills most of them, at random, while they start,
wait or hold. Then fills the node. Prints the exit statuses and the number of slots found, as JSON.
"""
import collections
import json
import random
import subprocess
import sys
import time

directory, slots = sys.argv[1], int(sys.argv[2])
LEASE = ["gpurun", "-q", "--lease=2", "--lease-dir", directory]
# A lock that gpurun knows nothing of: the second holder of a slot exits with 99.
HOLD = 'exec flock -F -n -E 99 "$0/$ROCR_VISIBLE_DEVICES $HSA_CU_MASK" "$@"'


def contend(*program, options=(), **streams):
    return subprocess.Popen([*LEASE, *options, "sh", "-c", HOLD, directory, *program], **streams)


random.seed(1)
survivors, doomed, killed = [], [], []


def kill_one():
    # Half of the victims are among the oldest, which hold the slots.
    reach = random.choice([slots, len(doomed)])
    killed.append(doomed.pop(random.randrange(min(reach, len(doomed)))))
    killed[-1].kill()


for number in range(200):
    if number % 4 == 0:
        survivors.append(contend("sleep", "0.01"))
    else:
        doomed.append(contend("sleep", "100"))
    if doomed and random.random() < 0.2:
        kill_one()
while doomed:
    time.sleep(random.random() * 0.02)
    kill_one()

statuses = {"survivors": collections.Counter(process.wait() for process in survivors),
            "killed": collections.Counter(process.wait() for process in killed)}
holders, found = [], 0
for _ in range(slots + 1):
    holders.append(contend("sh", "-c", "echo; exec cat", options=["--lease-timeout", "0"],
                           stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    found += len(holders[-1].stdout.readline())
for holder in holders:
    holder.communicate()
print(json.dumps({**statuses, "slots": found}))
