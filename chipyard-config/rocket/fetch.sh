#!/bin/sh
# Downloads what pom.xml names, from the repository that Maven is set to use, into jars.tar.
set -eu
mvn --batch-mode --quiet -Dmaven.repo.local="$PWD/repository" -DoutputDirectory=jars \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies
sha256sum --check --quiet jars.sha256
tar -cf jars.tar jars
