-- Reads the store metadata: layout version, epoch and token counter. A server that enforces hash slots
-- has one metadata hash per slot, and clients watch one on each primary.
--
-- ARGV[1] holds eight doubles:
--
--   seenEpochMicros   the epoch that the client last saw, or 0
--   seenCounter       the highest counter that it has seen
--   graceMs           its restart grace; 0 if it takes no part in recovery
--   refusalEndMs      the server time until which it must be granted nothing
--   deadlineMs        the server time at which it times this batch out
--   staleBeforeEpoch  unless 0, the epoch of a recovery in which every live holder got a higher token
--   trustsEmptyStore  1 if an empty store counts as new
--   clockLeadMs       how far this server's clock is ahead of the slowest in its cluster
--
-- Uses:    call, metadataMode
-- Defines: those names, metadataKey, nowMicros, nowMs, isPastDeadline, isEmptyStore, epochMicros, counter,
--          graceEndMs, requiredAcks, hasLostData, formatInteger, saveCounter, incrementCounter
local LAYOUT_VERSION = '1'
local metadataKey = KEYS[1]
local seenEpochMicros, seenCounter, graceMs, refusalEndMs, deadlineMs, staleBeforeEpoch, trustsEmptyStore,
  clockLeadMs = struct.unpack('>dddddddd', ARGV[1])

local time = call('TIME')
local nowMicros = time[1] * 1000000 + time[2]
local nowMs = math.floor(nowMicros / 1000)

-- After its deadline the client may already have sent the release that rolls a grant back.
local isPastDeadline = nowMs > deadlineMs

-- Lua's default format would write a large number with an exponent.
local function formatInteger(number)
  return string.format('%.0f', number)
end

local stored = call('HMGET', metadataKey, 'layout', 'epoch', 'counter', 'closedUntil', 'acks', 'ownCounter')
if stored[1] and stored[1] ~= LAYOUT_VERSION then
  return redis.error_reply('LAYOUT ' .. stored[1])
end
local isEmptyStore = not stored[1]
-- The epoch increases after each possible data loss. It is above every earlier token's counter.
local epochMicros = tonumber(stored[2]) or 0
local counter = tonumber(stored[3]) or 0
local graceEndMs = metadataMode ~= '' and tonumber(stored[4]) or 0
local requiredAcks = tonumber(stored[5])
local hasLostData = epochMicros < seenEpochMicros or (epochMicros == seenEpochMicros and epochMicros > 0
  and counter < seenCounter)
counter = math.max(counter, seenCounter)

if isEmptyStore then
  epochMicros = nowMicros
  call('HSET', metadataKey, 'layout', LAYOUT_VERSION, 'epoch', formatInteger(epochMicros))
elseif stored[3] ~= stored[6] and metadataMode ~= '' and graceMs > 0 then
  -- Only registered nodes copy the counter to ownCounter.
  redis.pcall('HSET', metadataKey, 'unregisteredUntil', formatInteger(nowMs + graceMs))
end

local function saveCounter(value)
  local text = formatInteger(value)
  if graceMs > 0 then
    call('HSET', metadataKey, 'counter', text, 'ownCounter', text)
  else
    call('HSET', metadataKey, 'counter', text)
  end
  counter = value
  return value
end

-- Returns the next token or ticket. It is never below the clock, so it increases even after the
-- metadata is lost.
local function incrementCounter()
  return saveCounter(math.max(counter + 1, nowMicros))
end
