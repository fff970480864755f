description: Rocket Chip 1.2.6 and its compiler, from Maven
inputs:
  - ../../chipyard-config/rocket/fetch.sh
  - ../../chipyard-config/rocket/pom.xml
  - ../../chipyard-config/rocket/jars.sha256
tools: [mvn, java]
command: sh fetch.sh
products: jars.tar
timeout: 1200
