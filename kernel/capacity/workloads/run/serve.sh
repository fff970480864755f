#!/bin/sh
# Usage: serve.sh nginx|ssh|wget. Runs one application's client against its server.
. common.sh
run='sh run'
case $1 in
nginx) with-server "$run/nginx.sh" "$run/load.sh ${requests:?}" ;;
ssh) with-server "$run/sshd.sh" "$run/ssh.sh" ;;
wget) with-server "$run/httpd.sh" "$run/wget.sh" ;;
*) fail "the application must be nginx, ssh or wget, not '$1'" ;;
esac
