#!/bin/sh
# Starts Apache on IPv6, with a loopback that cuts and filters packets as a real link would.
. common.sh
ip link set lo mtu 1500
ethtool -K lo tso off gso off gro off >/dev/null
# Without this, TCP would still hand IPv6 many packets as one.
ip link set lo gso_max_segs 1
# A lost packet would leave the guest idle until a timer ran out.
echo 100000 >/proc/sys/net/core/netdev_max_backlog

nft add table ip6 harness
nft delete table ip6 harness
case ${filter:?} in
on) nft -f one-rule.nft ;;
off) ;;
*) fail "filter must be on or off, not '$filter'" ;;
esac
tar -xf "$(product apache.tar)" -C "$SERVER_DIR"
cd "$SERVER_DIR"
exec sh apache/start.sh -c "Listen [::1]:$PORT"
