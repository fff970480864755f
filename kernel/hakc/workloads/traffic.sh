#!/bin/sh
# Usage: traffic.sh SECONDS. Loads ipv6, nf_tables and veth between two namespaces, changes their
# set-up meanwhile, and says whether all of it worked with no violation.
. common.sh
require_count SECONDS "${1-}"
end=$(($(date +%s) + $1)) rules=$PWD/rules.nft
enter_scratch

near() { ip netns exec near "$@"; }
far() { ip netns exec far "$@"; }
violations() { sed -n 's/^violations //p' /proc/hakc; }
dropped() { near nft list chain inet filter input | sed -n 's/.*@banned counter packets \([0-9]*\).*/\1/p'; }
servers_listen() { [ "$(near ss -Hltn | wc -l)" -eq 2 ]; }
has_its_addresses() { [ -z "$(ip -6 -n "$1" address show tentative)" ]; }

await() {
    deadline=$(($(date +%s) + 180))
    until "$@"; do
        [ "$(date +%s)" -lt $deadline ] || fail "after three minutes, '$*' is still not true"
        sleep 0.2
    done
}

connect() {
    ip netns add near
    ip netns add far
    ip link add near netns near type veth peer far netns far
    for side in near:1 far:2; do
        name=${side%:*}
        ip -n "$name" link set lo up
        ip -n "$name" link set "$name" up
        ip -n "$name" address add "fd00::${side#*:}/64" dev "$name" nodad
    done
    ip -n far address add fd00::bad/64 dev far nodad preferred_lft 0
    near nft -f "$rules"
    near iperf3 -s -D -p 5001 -I "$PWD/tcp.pid"
    near iperf3 -s -D -p 5002 -I "$PWD/udp.pid"
    await servers_listen
    await has_its_addresses near
    await has_its_addresses far
}

tcp() { far iperf3 -c fd00::1 -p 5001 -t 3 -P 2 && sleep 0.5; }
udp() { far iperf3 -c fd00::1 -p 5002 -t 3 -u -b 20M -l 4000 && sleep 0.5; }

icmp() {
    far ping -q -f -c 200 -w 60 fd00::1
    far ping -q -f -c 50 -w 60 -s 5000 fd00::1
    far ping -q -c 1 -w 60 -F 0 fd00::1
    far ping -q -c 1 -w 60 ff02::1%far
}

filter() {
    near nft add element inet filter banned '{ fd00::77 }'
    near nft delete element inet filter banned '{ fd00::77 }'
    near nft 'add chain inet filter brief; add rule inet filter brief tcp dport { 1, 2 } counter'
    near nft delete chain inet filter brief
    near nft list ruleset
    before=$(dropped)
    ! far ping -q -c 1 -w 1 -I fd00::bad fd00::1 || fail "the filter let fd00::bad through"
    [ "$(dropped)" -gt "$before" ] || fail "the filter counted no drop"
}

# It is another namespace's, so that the others lose nothing.
configuration() {
    ip netns add brief
    ip -n brief -batch - <<'END'
link add one type veth peer two
link set lo up
link set one up
link set two up
address add fd01::1/64 dev one nodad
address add ff05::5/128 dev one autojoin
route add fd02::/64 via fd01::2 expires 1
route add fd03::/64 nexthop via fd01::2 nexthop via fd01::3
route replace fd03::/64 via fd01::4 mtu 1280
route add unreachable fd04::/64
route get fd03::1
neigh add fd01::2 lladdr 02:00:00:00:00:02 dev one
addrlabel add prefix fd01::/16 label 99
route show table all
address show
END
    ip netns exec brief nft -f "$rules"
    await has_its_addresses brief
    ip netns exec brief socket-options one
    ip netns exec brief sh -ec 'echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
        cd /proc/net && cat if_inet6 ipv6_route rt6_stats ip6_flowlabel raw6 tcp6 udp6 dev_snmp6/one'
    ip netns delete brief
}

repeat() {
    rounds=0
    while [ $rounds -eq 0 ] || [ "$(date +%s)" -lt $end ]; do
        "$1" >/dev/null
        rounds=$((rounds + 1))
    done
    echo "$1: $rounds rounds"
}

at_start=$(violations) jobs=
connect
for kind in tcp udp icmp filter configuration; do
    repeat $kind &
    jobs="$jobs $!:$kind"
done
for job in $jobs; do
    wait "${job%:*}" || fail "the load '${job#*:}' failed"
done
near grep -E '^(Ip6InReceives|Ip6ReasmOKs|Icmp6InEchos|Udp6InDatagrams)' /proc/net/snmp6 | tee counts
! grep -q '[[:space:]]0$' counts || fail "one kind of packet never arrived"
kill "$(tr -d '\0' <tcp.pid)" "$(tr -d '\0' <udp.pid)"
ip netns delete near
ip netns delete far
sleep 2
[ "$(violations)" = "$at_start" ] || fail "$(dmesg | grep 'hakc: .*den' | tail -n 20)"
echo "outcome: allowed"
