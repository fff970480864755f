"""A server on one machine under load from another."""

import os
from collections.abc import Callable

from harness.model.job import Execution
from harness.model.program import Program, ServedProgram
from harness.targets.remote.machine import GRACE_SECONDS, Machine
from harness.targets.remote.steps import Result, Step

START_SECONDS = 90  # `with-server` gives a server 60.


def serve(
    program: ServedProgram,
    server: Machine,
    on_server: Callable[[Program], Step],
    load: Callable[[Program], Execution],
) -> Result:
    """The server's own client only gives out the port, and waits for the real one to end."""
    name = f"serving-{os.urandom(4).hex()}"
    port, ended = server.path(f"{name}.port"), server.path(f"{name}.ended")
    server.ask(f"[ -p {ended} ] || mkfifo {ended}", "starting a server")
    waiting = f'exec 3<>{ended} && echo "$PORT" >{port} && read -r _ <&3'
    timeout = program.timeout + START_SECONDS + 2 * GRACE_SECONDS
    step = on_server(program.with_client(waiting))._replace(timeout=timeout)
    started = server.start(step)

    ready = f"timeout {START_SECONDS} {server.script('await-port.sh')} {port} {started}/result"
    found = server.attempt(ready, timeout=START_SECONDS + GRACE_SECONDS)
    number = found.out.decode().strip()
    if not number:
        return server.finish(step, started)
    client = load(program.but(command=program.client, env=program.env | {"PORT": number}))
    server.ask(f"echo 1<>{ended}", "stopping a server")
    result = server.finish(step, started)
    served = result.execution
    joined = client._replace(
        fault=served.fault or client.fault,
        stderr=client.stderr + served.stderr,
        counters=served.counters,
    )
    return result._replace(execution=joined)
