"""A throw-away Slurm. It has no authentication, so it starts only where loopback is the whole
network; its daemons end with the PID namespace or the virtual machine around them."""

COMMON = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmUser=root
MailProg=/bin/true
StateSaveLocation={home}
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/%n.pid
SlurmdSpoolDir={home}/%n
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=sched_min_interval=0,batch_sched_delay=0,sched_interval=1,bf_interval=1
MessageTimeout=60
GresTypes=gpu
PartitionName=all Nodes=ALL Default=YES
"""

START = """\
[ "$(grep -c : /proc/net/dev)" = "$(grep -c ' lo:' /proc/net/dev)" ] || exit
export SLURM_CONF={home}/slurm.conf
ip address add 127.0.0.2/8 dev lo  # getaddrinfo() wants an address besides 127.0.0.1
hostname localhost
echo '127.0.0.1 localhost node1
127.0.0.9 node2' >{home}/hosts
mount --bind {home}/hosts /etc/hosts
slurmctld -D >{home}/controller.log 2>&1 &
for node in {nodes}; do
    mkdir {home}/$node
    slurmd -D -N $node >{home}/$node.log 2>&1 &
done
for try in $(seq 30); do
    [ "$(timeout 2 sinfo -h -t idle -o %D 2>/dev/null)" = {count} ] && break
    [ "$try" = 30 ] && tail {home}/*.log && exit
    sleep 0.5
done
"""


def start_script(home, nodes, settings, gres, cgroup):
    """Shell lines that configure and start Slurm in the directory `home`, and export SLURM_CONF.
    `nodes` maps each name to its hardware, and the other three are the text of slurm.conf's site
    part, of gres.conf and of cgroup.conf."""
    lines = [f"NodeName={name} NodeHostname=localhost NodeAddr=127.0.0.1 Port={17001 + n} {shape}"
             for n, (name, shape) in enumerate(nodes.items())]
    files = {"slurm": COMMON.format(home=home) + "\n".join([settings, *lines]),
             "gres": gres, "cgroup": cgroup}
    return "".join(f"cat >{home}/{name}.conf <<'END'\n{text}\nEND\n" for name, text in files.items()
                   ) + START.format(home=home, nodes=" ".join(nodes), count=len(nodes))
