#!/bin/sh
# Compiles the Scala files below this directory, and the files of Rocket that patches/ changes, into
# design.jar. It goes ahead of Rocket's own jar on the class path, which saves compiling the rest.
# So a patch must not change a signature that an unpatched file relies on.
set -eu
tar -xf jars.tar
changed=$(sed -n 's|^+++ b/||p' patches/*.patch | cut -f1 | sort -u)
# shellcheck disable=SC2086 # One word for each file.
unzip -q -d patched jars/rocketchip_*-sources.jar $changed
for file in patches/*.patch; do
    patch --directory=patched --strip=1 --fuzz=0 --batch --forward <"$file"
done
# shellcheck disable=SC2046
java -Xss16m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp 'jars/*' scala.tools.nsc.Main \
    -usejavacp -Xsource:2.11 -language:reflectiveCalls -Xplugin:"$(echo jars/paradise_*.jar)" \
    -d design.jar $(find . -name '*.scala' | sort)
