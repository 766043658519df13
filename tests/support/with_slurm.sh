#!/usr/bin/env bash
# Runs a command beside a two-node Slurm cluster of its own, on loopback in new namespaces, so that
# nothing in it can reach or be reached by another cluster. Status 77: that cannot be had here.
# usage: with_slurm.sh COMMAND...
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

case ${1:-} in
  --network)
    ip link set lo up
    # With 127.0.0.1 alone, getaddrinfo finds no address.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    # Bubblewrap refuses to run with capabilities that an ordinary user has been handed.
    exec setpriv --inh-caps=-all --ambient-caps=-all "$0" --cluster "${@:2}"
    ;;
  --cluster) shift ;;
  *)
    namespaces=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || namespaces+=(--map-current-user --keep-caps)
    for program in slurmctld slurmd sbatch munged ip; do
      command -v "$program" >/dev/null || { echo "skipped: there is no $program" && exit 77; }
    done
    "${namespaces[@]}" true || { echo "skipped: no namespaces can be made here" && exit 77; }
    exec "${namespaces[@]}" "$0" --network "$@"
    ;;
esac

home=$(mktemp -d)
daemons=()
finish() {
  local daemon
  for daemon in "${daemons[@]}"; do kill "$daemon" || true; done
  wait
  rm -rf "$home"
}
trap finish EXIT
start() {
  "$@" >>"$home/log" 2>&1 &
  daemons=("$!" "${daemons[@]}")
}
await() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  cat "$home/log" >&2
  return 1
}
nodes_are_up() { [[ $(sinfo --noheader --partition=cpu --states=idle --format=%D) == 2 ]]; }

chmod 755 "$home"
mkdir "$home"/{state,n1,n2}
cat >"$home/slurm.conf" <<CONFIGURATION
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=1
MaxArraySize=3
GresTypes=gpu
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=16 RealMemory=32000 Gres=gpu:a40:1
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=16 RealMemory=32000 Gres=gpu:a40:1
NodeName=n3 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17003 CPUs=16 RealMemory=32000 State=DRAIN
PartitionName=cpu Nodes=n[1-2] Default=YES State=UP
PartitionName=gpu Nodes=n[1-2] State=UP
PartitionName=short Nodes=n[1-2] MaxTime=1 State=UP
PartitionName=down Nodes=n[1-2] State=DOWN
PartitionName=drained Nodes=n3 State=UP
CONFIGURATION
echo 'NodeName=n[1-2] Name=gpu Type=a40 File=/dev/null' >"$home/gres.conf"
unset "${!SLURM_@}" "${!SBATCH_@}" XDG_CONFIG_HOME
export SLURM_CONF=$home/slurm.conf WARPMARK_TEST_CLUSTER=1 HOME=$home

mungekey --create --keyfile="$home/munge.key"
start munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed"
await test -S "$home/munge.socket"
start slurmctld -D -c
start slurmd -D -N n1
start slurmd -D -N n2
await nodes_are_up
"$@"
