description: Rocket Chip 1.2.6 and its compiler, from Maven
inputs:
  - ../rocket/fetch.sh
  - ../rocket/pom.xml
  - ../rocket/jars.sha256
tools: [mvn, java]
command: sh fetch.sh
products: jars.tar
timeout: 1200
