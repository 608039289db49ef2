-- Removes expired holders, in steps whose cost does not depend on the number of holders.
--
-- A writer is blocked by any live reader, so sampling is enough for read locks. A full semaphore
-- must find every expired holder: a small one fits in one sample, and a large one has an index.
--
-- Uses:    call, REVOKED, nowMs, formatInteger, and holders.lua
-- Defines: MAX_SWEPT_ENTRIES, nextSweepByLock, sweepHolders, summarizeHolders
local MAX_SWEPT_ENTRIES = 256
local UNINDEXED_SWEEP_INTERVAL_MS = 20

-- The results of sweepHolders in this batch, so that many refusals share one sweep.
local nextSweepByLock = {}

-- Returns the earliest expiry time that remains in `index`.
local function sweepIndexedHolders(lock, index)
  local dueNames = call('ZRANGEBYSCORE', index, '-inf', formatInteger(nowMs), 'LIMIT', 0, MAX_SWEPT_ENTRIES)
  for _, name in ipairs(dueNames) do
    local value = readLiveHolder(lock, name) or readLiveHolder(lock, name .. REVOKED)
    if value then
      call('ZADD', index, formatInteger(parseExpiry(name, value)), name)
    else
      call('HDEL', lock, name, name .. REVOKED)
      call('ZREM', index, name)
    end
  end
  return tonumber(call('ZRANGE', index, 0, 0, 'WITHSCORES')[2]) or math.huge
end

-- Returns the earliest expiry time among the live holders of the sample, and adds those to `index`.
local function sweepSampledHolders(lock, index)
  local fields, earliestExpiryMs = call('HRANDFIELD', lock, MAX_SWEPT_ENTRIES, 'WITHVALUES'), math.huge
  for i = 1, #fields, 2 do
    if parseMaxHolders(fields[i]) ~= FOREIGN then
      local expiryMs = parseExpiry(fields[i], fields[i + 1])
      if expiryMs <= nowMs then
        call('HDEL', lock, fields[i])
      else
        earliestExpiryMs = math.min(earliestExpiryMs, expiryMs)
        if index then call('ZADD', index, formatInteger(expiryMs), fields[i]) end
      end
    end
  end
  if index then extendTtl(index, call('PTTL', lock)) end
  return earliestExpiryMs
end

-- The index is optional in layout 1, so other nodes may have written holders without it.
local function hasUnindexedHolders(lock, index)
  return call('ZCARD', index) < call('HLEN', lock)
end

-- Returns the time at which another sweep may find an expired holder.
local function sweepHolders(lock)
  if nextSweepByLock[lock] then return nextSweepByLock[lock] end
  local index = expiryIndexByLock[lock]
  local nextSweepMs = index and sweepIndexedHolders(lock, index) or math.huge
  if not index or hasUnindexedHolders(lock, index) then
    nextSweepMs = math.min(nextSweepMs, sweepSampledHolders(lock, index))
    if index and hasUnindexedHolders(lock, index) then
      nextSweepMs = math.min(nextSweepMs, nowMs + UNINDEXED_SWEEP_INTERVAL_MS)
    end
  end
  nextSweepByLock[lock] = nextSweepMs
  return nextSweepMs
end

-- Returns the holder count, with the name, value, maxHolders and expiry time of one random holder.
-- All holders of a lock have the same maxHolders. The sampled holder is expired only if more have
-- expired than one sweep removes.
local function summarizeHolders(lock)
  local sample = redis.pcall('HRANDFIELD', lock, '1', 'WITHVALUES')
  if sample.err then
    if not string.find(sample.err, 'WRONGTYPE', 1, true) then error(sample) end
    return { count = 1, maxHolders = FOREIGN }
  elseif #sample == 0 then
    return { count = 0 }
  end
  local name, value = sample[1], sample[2]
  local maxHolders = parseMaxHolders(name)
  local expiryMs = maxHolders ~= FOREIGN and parseExpiry(name, value) or nil
  if expiryMs and expiryMs <= nowMs and not nextSweepByLock[lock] then
    -- The sweep misses an unindexed holder while stale index entries make the index look complete.
    call('HDEL', lock, name)
    sweepHolders(lock)
    return summarizeHolders(lock)
  end
  local count = maxHolders == 1 and 1 or call('HLEN', lock)
  return { count = count, maxHolders = maxHolders, name = name, value = value, expiryMs = expiryMs }
end
