# Debian's package of this name is a game.
description: The HTTP load generator bombardier
tools: go
command: |
  export GOPATH="$PWD/go" GOCACHE="$PWD/cache" GOFLAGS=-trimpath CGO_ENABLED=0
  go install github.com/codesenberg/bombardier@v1.2.6
  find go/bin -type f -exec cp {} . \;
products: bombardier
