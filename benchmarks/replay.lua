-- Sends the requests in a file round and round. Given a rate and a count, it sends that many, on schedule.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; long nanoseconds; } moment;
  int clock_gettime(int clock, moment *now);
]])

local requests, named, sent, scheduled, started = {}, false, -1, 0, nil

local function milliseconds()
  local now = ffi.new("moment")
  ffi.C.clock_gettime(1, now)
  return tonumber(now.seconds) * 1000 + tonumber(now.nanoseconds) / 1e6
end

function init(arguments)
  for request in io.open(arguments[1], "rb"):read("*a"):gmatch("%Z+") do
    requests[#requests + 1] = request
  end
  named = requests[1]:find("&sending=%x+$")
  local rate, count = tonumber(arguments[2]), tonumber(arguments[3])
  if rate > 0 then
    function delay()
      started = started or milliseconds()
      scheduled = scheduled + 1
      if scheduled > count then return 3600 * 1000 end
      return math.max(started + scheduled * 1000 / rate - milliseconds(), 0)
    end
  end
end

-- wrk asks for one request before it starts, and does not send that one.
function request()
  sent = sent + 1
  local request = requests[(sent - 1) % #requests + 1]
  -- A reply needs a new name each time round, or the site would rightly not store it.
  return named and request:sub(1, -9) .. string.format("%08x", sent) or request
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"answered": %d, "seconds": %f, "failed": %d, "p50": %f, "p99": %f}',
    summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
