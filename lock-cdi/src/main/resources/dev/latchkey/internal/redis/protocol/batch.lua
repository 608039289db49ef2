-- Executes the operations that fast_release.lua has left, and returns the reply.
--
-- Uses: createSlowPath, and fast_release.lua, metadata.lua and fast_acquire.lua
local slowPath

local function getSlowPath()
  slowPath = slowPath or createSlowPath()
  return slowPath
end

local initialCounter = counter
if hasLostData or (seenEpochMicros > 0 and seenEpochMicros ~= epochMicros) then
  getSlowPath().getRarePath().checkEpoch()
end
if metadataMode == 'inspect' or (metadataMode ~= '' and not requiredAcks) then
  local ok, inspection = pcall(getSlowPath().getRarePath().inspectServer)
  if not ok then return redis.error_reply(toReply(ok, inspection)[2]) end
  replies[6] = inspection
end
refusalEndMs = math.max(refusalEndMs, graceEndMs)

for i = 1, releasesAreFinished and 0 or releaseCount do
  local ok, failure = pcall(getSlowPath().finishRelease, KEYS[2 * i], KEYS[2 * i + 1], ARGV[FIRST_RUN + 2 + i])
  if not ok then replies[HEADER_SIZE + i] = toReply(ok, failure) end
end

local allowsFastAcquire = not isPastDeadline and nowMs >= refusalEndMs and expiryIndexCount == 0
local executedCount, runStart = releaseCount, releaseCount == 0 and FIRST_RUN or FIRST_RUN + 3 + releaseCount
while ARGV[runStart] do
  local verb, argument, runSize = ARGV[runStart], ARGV[runStart + 1], tonumber(ARGV[runStart + 2])
  local isAcquire = verb == 'try' or string.find(verb, '^wait')
  local fastGrantedLocks = isAcquire and allowsFastAcquire and areKeysUnused(executedCount, runSize) and {}
  for i = executedCount + 1, executedCount + runSize do
    local lock, queue, name = KEYS[2 * i], KEYS[2 * i + 1], ARGV[runStart + 2 + i - executedCount]
    if fastGrantedLocks and not fastGrantedLocks[lock] then
      fastGrantedLocks[lock] = true
      replies[HEADER_SIZE + i] = toReply(pcall(grantUnusedKey, lock, name, argument))
    else
      replies[HEADER_SIZE + i] = toReply(pcall(getSlowPath().dispatch, lock, queue, verb, name, argument))
    end
  end
  executedCount, runStart = executedCount + runSize, runStart + 3 + runSize
end

-- Every batch that gets here writes the watched metadata. The client can then detect a rollback of
-- the data, WAIT has a write to wait for, and a replica fails with READONLY.
if metadataMode ~= '' and counter == initialCounter then
  local result = toReply(pcall(incrementCounter))
  if type(result) == 'table' and not string.find(result[2], 'OOM', 1, true) then
    return redis.error_reply(result[2])
  end
end
replies[1], replies[2], replies[3], replies[4], replies[5] = nowMs, epochMicros, counter, graceEndMs, requiredAcks or 0
return replies
