#!/bin/sh
# Stands in for nc. Some selftests start a client as they start its server, and then wait for both.
# In a slow guest the client can lose that race, and the server would then listen for ever.
case " $* " in *" -l "*) exec timeout 120 nc.openbsd "$@" ;; esac
nc.openbsd "$@" || nc.openbsd "$@" || nc.openbsd "$@"
