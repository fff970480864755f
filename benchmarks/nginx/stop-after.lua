-- wrk only runs for a time. This ends it after a number of requests, given after `--`, so that
-- every system does the same work. It needs one thread.
local ffi = require("ffi")
ffi.cdef("int getpid(void); int kill(int pid, int signal);")
local SIGINT = 2

local left, message

function init(args)
  left = tonumber(args[1])
  message = wrk.format()
end

function request()
  left = left - 1
  if left == 0 then
    wrk.thread:stop()
    ffi.C.kill(ffi.C.getpid(), SIGINT) -- Wakes the main thread, which prints the report.
  end
  return message
end

-- wrk's report rounds latencies to as few as three digits, which would hide their noise.
function done(_, latency)
  print(string.format("metric: latency_mean_seconds %.3f us", latency.mean))
  print(string.format("metric: latency_p99_seconds %d us", latency:percentile(99)))
end
