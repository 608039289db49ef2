-- Executes the run of releases that a batch starts with. If the batch has nothing else, every holder
-- was present and no key has a waiter, the script returns here, with a header of zeros.
--
-- Defines: call, metadataMode, expiryIndexCount, FIRST_RUN, HEADER_SIZE, KEPT, REVOKED, replies,
--          removeHolder, toReply, areKeysUnused, releaseCount, releasesAreFinished
local call, metadataMode, expiryIndexCount = redis.call, ARGV[2], tonumber(ARGV[6])
local FIRST_RUN, HEADER_SIZE = 7, 6
local replies = { 0, 0, 0, 0, 0, 0, nil } -- The nil preallocates a single operation's reply.

-- Suffixes of a holder's name: kept by holdAtLeast, and revoked by an operator.
local KEPT, REVOKED = ':kept', ':revoked'

-- Returns 1 if `name` was a holder, revoked or not, and otherwise 0.
local function removeHolder(lock, name)
  local removed = redis.pcall('HDEL', lock, name)
  if type(removed) == 'table' then
    if not string.find(removed.err, 'WRONGTYPE', 1, true) then error(removed) end
    return 0
  end
  return removed == 1 and 1 or call('HDEL', lock, name .. REVOKED)
end

-- Converts the results of pcall, so that an error fails one operation and not the batch.
local function toReply(ok, result)
  return ok and result or { 'error', type(result) == 'table' and result.err or result }
end

-- Tests with one command that no lock or queue exists for `count` operations after `offset`.
local function areKeysUnused(offset, count)
  return redis.pcall('EXISTS', unpack(KEYS, 2 * offset + 2, 2 * (offset + count) + 1)) == 0
end

local releaseCount = ARGV[FIRST_RUN] == 'release' and tonumber(ARGV[FIRST_RUN + 2]) or 0
local allWereHeld = true
for i = 1, releaseCount do
  replies[HEADER_SIZE + i] = toReply(pcall(removeHolder, KEYS[2 * i], ARGV[FIRST_RUN + 2 + i]))
  allWereHeld = allWereHeld and replies[HEADER_SIZE + i] == 1
end
local releasesAreFinished = releaseCount == 0 or (expiryIndexCount == 0 and areKeysUnused(0, releaseCount))
if allWereHeld and releasesAreFinished and #KEYS == 2 * releaseCount + 1
  and (metadataMode == '' or metadataMode == 'optional') then
  return replies
end
