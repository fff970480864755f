"""A real Slurm of one node, in a network namespace that has loopback alone."""

import os
import socket
import subprocess

from helpers import wait_until

CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ReturnToService=2
MailProg=/bin/true
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=short Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""
# Slurm resolves names only for a kind of address that some interface has, other than 127.0.0.1.
START = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && { slurmctld -D & slurmd -D; }"


class Cluster:
    def __init__(self, folder):
        host = socket.gethostname().partition(".")[0]
        (folder / "slurm.conf").write_text(CONFIG.format(host=host, folder=folder))
        self.env = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
        self.env["PATH"] += ":/usr/sbin"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        # With process numbers of its own, all that it starts ends with it.
        argv = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", START]
        self.daemons = subprocess.Popen(argv, env=self.env, **quiet)
        self.enter = ["nsenter", f"--net=/proc/{self.daemons.pid}/ns/net"]
        wait_until((folder / "slurmd.pid").exists)
        wait_until(lambda: self.run("sinfo", "-ho", "%T").stdout == "idle\n")

    def run(self, *argv):
        argv = [*self.enter, *map(str, argv)]
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, timeout=900)

    def start(self, *argv):
        return subprocess.Popen([*self.enter, *map(str, argv)], env=self.env)

    def queued(self):
        return self.run("squeue", "-h").stdout.splitlines()

    def close(self):
        self.daemons.kill()
        self.daemons.wait(60)
