#!/bin/sh
# Stands in for modprobe, in a guest that has loaded all of its modules already.
for name; do :; done
[ -d "/sys/module/$name" ]
